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
template <typename Item> struct DeviceArray {
    Item *memory;
    cub::DoubleBuffer<Item> sides;
    size_t size;

    explicit DeviceArray(size_t count) : size(count * sizeof(Item))
    {
        require(cudaMalloc(&memory, 2 * size));
        sides = cub::DoubleBuffer<Item>(memory, memory + count);
    }
    ~DeviceArray()
    {
        cudaFree(memory);
    }
    void upload(const std::vector<Item> &items)
    {
        require(cudaMemcpy(sides.Current(), items.data(), size, cudaMemcpyHostToDevice));
    }
    std::vector<Item> download()
    {
        std::vector<Item> items(size / sizeof(Item));
        require(cudaMemcpy(items.data(), sides.Current(), size, cudaMemcpyDeviceToHost));
        return items;
    }
};

template <typename Key> static void run_trial(uint32_t count, unsigned skew)
{
    std::vector<Key> original(count);
    std::vector<uint32_t> positions(count);
    make_pairs(original.data(), sizeof(Key), positions.data(), count, skew);
    DeviceArray<Key> keys(count);
    DeviceArray<uint32_t> values(count);
    size_t scratch_size = 0;
    require(cub::DeviceRadixSort::SortPairs(nullptr, scratch_size, keys.sides, values.sides, count));
    DeviceArray<char> scratch(scratch_size);

    std::vector<double> times;
    for (int run = -WARM_UP_RUNS; run < TIMED_RUNS; run++) {
        keys.upload(original);
        values.upload(positions);
        require(cudaDeviceSynchronize());
        const auto start = std::chrono::steady_clock::now();
        require(cub::DeviceRadixSort::SortPairs(scratch.memory, scratch_size, keys.sides,
                                                values.sides, count));
        require(cudaDeviceSynchronize());
        const std::chrono::duration<double, std::milli> time =
            std::chrono::steady_clock::now() - start;
        if (run >= 0)
            times.push_back(time.count());
    }
    std::sort(times.begin(), times.end());
    report(original.data(), keys.download().data(), sizeof(Key), values.download().data(), count,
           skew, times[times.size() / 2]);
}

int main(int argc, char **argv)
{
    const uint32_t count = 1u << (argc > 1 ? atoi(argv[1]) : USUAL_LOG2_COUNT);
    for (unsigned skew : skews)
        run_trial<uint64_t>(count, skew);
    for (unsigned skew : skews)
        run_trial<uint32_t>(count, skew);
    return 0;
}
