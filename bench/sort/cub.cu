/* CUB's radix sort on the pairs of pairs.c, timed and reported in the same way. compare.sh builds it.
 *
 *     cub [LOG2-COUNT] */
#include <algorithm>
#include <chrono>
#include <cub/device/device_radix_sort.cuh>
#include <vector>

#include "bench/sort/keys.h"

static void require(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

/* An array on the device, with the second buffer that CUB sorts through. */
/* The two sides that CUB sorts between, and after them the original items. */
template <typename Item> struct DeviceArray {
    Item *memory, *original;
    cub::DoubleBuffer<Item> sides;
    size_t size;

    DeviceArray(const Item *items, size_t count) : size(count * sizeof(Item))
    {
        require(cudaMalloc(&memory, 3 * size));
        sides = cub::DoubleBuffer<Item>(memory, memory + count);
        original = memory + 2 * count;
        require(cudaMemcpy(original, items, size, cudaMemcpyHostToDevice));
    }
    ~DeviceArray()
    {
        cudaFree(memory);
    }
    void restore()
    {
        require(cudaMemcpy(sides.Current(), original, size, cudaMemcpyDeviceToDevice));
    }
    void download(Item *items)
    {
        require(cudaMemcpy(items, sides.Current(), size, cudaMemcpyDeviceToHost));
    }
};

template <typename Key>
static void run_trial(Key *host_keys, uint32_t *host_values, uint32_t count, unsigned skew)
{
    const uint64_t checksum = make_pairs(host_keys, sizeof(Key), host_values, count, skew);
    DeviceArray<Key> keys(host_keys, count);
    DeviceArray<uint32_t> values(host_values, count);
    size_t scratch_size = 0;
    void *scratch;
    require(cub::DeviceRadixSort::SortPairs(nullptr, scratch_size, keys.sides, values.sides, count));
    require(cudaMalloc(&scratch, scratch_size));

    std::vector<double> times;
    for (int run = -WARM_UP_RUNS; run < TIMED_RUNS; run++) {
        keys.restore();
        values.restore();
        require(cudaDeviceSynchronize());
        const auto start = std::chrono::steady_clock::now();
        require(cub::DeviceRadixSort::SortPairs(scratch, scratch_size, keys.sides, values.sides,
                                                count));
        require(cudaDeviceSynchronize());
        const std::chrono::duration<double, std::milli> time =
            std::chrono::steady_clock::now() - start;
        if (run >= 0)
            times.push_back(time.count());
    }
    std::sort(times.begin(), times.end());
    keys.download(host_keys);
    values.download(host_values);
    require(cudaFree(scratch));
    report(checksum, host_keys, sizeof(Key), host_values, count, skew, times[times.size() / 2]);
}

int main(int argc, char **argv)
{
    const uint32_t count = 1u << (argc > 1 ? atoi(argv[1]) : USUAL_LOG2_COUNT);
    uint64_t *keys;
    uint32_t *values;
    require(cudaMallocHost(&keys, count * sizeof *keys));
    require(cudaMallocHost(&values, count * sizeof *values));
    for (unsigned skew : skews)
        run_trial(keys, values, count, skew);
    for (unsigned skew : skews)
        run_trial(reinterpret_cast<uint32_t *>(keys), values, count, skew);
    return 0;
}
