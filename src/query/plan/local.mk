libcore_la_SOURCES += \
	src/query/plan/binding.h \
	src/query/plan/build.c \
	src/query/plan/estimates.c \
	src/query/plan/explain.c \
	src/query/plan/filters.c \
	src/query/plan/graph.c \
	src/query/plan/grouping.c \
	src/query/plan/join_order.c \
	src/query/plan/lowering.c \
	src/query/plan/lowering.h \
	src/query/plan/memory.c \
	src/query/plan/pipelines.h \
	src/query/plan/planner.h \
	src/query/plan/probing.c \
	src/query/plan/relations.c \
	src/query/plan/relations.h \
	src/query/plan/schedule.c \
	src/query/plan/selects.c \
	src/query/plan/sets.c \
	src/query/plan/steps.c \
	src/query/plan/subqueries.c \
	src/query/plan/terms.c
