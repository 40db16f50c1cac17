#include "broad/pairs/search.h"

#include "base/error.h"
#include "broad/pairs/lane.h"

#include <string.h>

enum {
    BOXES_A_LANE = 2048,
    BOXES_A_QUADRATIC_LANE = 256,
    CROSSINGS_IN_PART = 1024,
    TESTS_BETWEEN_POLLS = 1 << 20
};

/* What the lanes share. Parts are numbered: the structure's own, the crossings, the remembered. */
typedef struct shared_search {
    const qd_broad *broad;
    const qd_pair_search *search;
    const qd_structure *structure;
    uint32_t structure_parts, crossing_parts, remembered_parts;
    atomic_uint next_part;
    atomic_bool is_stopped, is_interrupted, is_endless;
    atomic_uint_fast64_t tests, pairs, nonsense;
} shared_search;

typedef struct worker {
    qd_lane lane;
    shared_search *shared;
    uint64_t pairs;
    uint64_t tests_at_poll;
} worker;

static bool flush(qd_sink *sink) {
    worker *self = sink->owner;
    shared_search *shared = self->shared;
    const qd_pair_search *search = shared->search;
    if (qd_interrupt_requested(&shared->broad->setup.interrupt)) {
        atomic_store(&shared->is_interrupted, true);
        atomic_store(&shared->is_stopped, true);
    }
    const bool is_stopped = atomic_load_explicit(&shared->is_stopped, memory_order_relaxed);
    const uint32_t count = is_stopped ? 0 : qd_lane_refine(&self->lane);
    sink->count = 0;
    self->pairs += count;
    self->tests_at_poll = sink->tests;
    if (count > 0 &&
        ((search->report != NULL && !search->report(search->user, sink->pairs, count)) ||
         (search->report_in_lane != NULL &&
          !search->report_in_lane(search->user, sink->lane, sink->pairs, count)))) {
        atomic_store(&shared->is_stopped, true);
        return false;
    }
    return !is_stopped;
}

static bool switch_source(qd_lane *lane, qd_pair_source source) {
    const bool goes_on = lane->source == source || flush(&lane->sink);
    lane->source = source;
    return goes_on;
}

static qd_range slice(uint32_t count, uint32_t part, uint32_t size) {
    return (qd_range){part * size, part * size + qd_min_u32(size, count - part * size)};
}

static bool run_part(worker *self, uint32_t part) {
    const shared_search *shared = self->shared;
    qd_lane *lane = &self->lane;
    if (part < shared->structure_parts) {
        return shared->broad->algorithm->pairs(shared->structure->self, part, &lane->sink);
    }
    part -= shared->structure_parts;
    if (part < shared->crossing_parts) {
        return switch_source(lane, QD_SOURCE_CROSSING) &&
               qd_lane_cross(lane, slice(shared->structure->count, part, CROSSINGS_IN_PART));
    }
    if (!switch_source(lane, QD_SOURCE_REMEMBERED)) {
        return false;
    }
    const qd_cache *cache = &shared->broad->cache;
    const qd_range range = slice(cache->pairs.count, part - shared->crossing_parts, QD_SINK_BATCH);
    lane->sink.count = range.end - range.begin;
    memcpy(lane->sink.pairs, cache->pairs.items + range.begin, lane->sink.count * sizeof(qd_pair));
    return flush(&lane->sink);
}

static void tell_entered(void *lane, const qd_cell32 *cell) {
    const qd_watcher *watcher = ((const qd_lane *)lane)->search->watcher;
    if (watcher->entered != NULL) {
        watcher->entered(watcher->user, QD_CELL_MAIN, cell);
    }
}

static void run_lane(void *context, uint32_t lane_number) {
    shared_search *shared = context;
    worker self; /* set field by field, to leave the batch of pairs unwritten */
    const qd_observer observer = {tell_entered, qd_lane_tell_tested, &self.lane};
    qd_sink *sink = &self.lane.sink;
    self.shared = shared;
    self.pairs = self.tests_at_poll = 0;
    self.lane.broad = shared->broad;
    self.lane.search = shared->search;
    self.lane.structure = shared->structure;
    self.lane.source = QD_SOURCE_STRUCTURE;
    memset(sink, 0, offsetof(qd_sink, pairs));
    sink->lane = lane_number;
    sink->observer = shared->search->watcher != NULL ? &observer : NULL;
    sink->flush = flush;
    sink->owner = &self;

    const uint32_t parts =
        shared->structure_parts + shared->crossing_parts + shared->remembered_parts;
    for (bool goes_on = true; goes_on;) {
        const uint32_t part = atomic_fetch_add(&shared->next_part, 1);
        goes_on = part < parts && run_part(&self, part) &&
                  (sink->tests - self.tests_at_poll < TESTS_BETWEEN_POLLS || flush(sink));
    }
    flush(sink);
    atomic_fetch_add(&shared->tests, sink->tests);
    atomic_fetch_add(&shared->pairs, self.pairs);
    atomic_fetch_add(&shared->nonsense, sink->nonsense);
    if (sink->is_endless) {
        atomic_store(&shared->is_endless, true);
    }
}

static uint32_t parts_of(uint32_t count, uint32_t size) {
    return count / size + (count % size != 0);
}

qd_status qd_pair_search_run(qd_broad *broad, qd_pair_search *search) {
    const qd_algorithm *algorithm = broad->algorithm;
    const qd_structure *structure = search->only != NULL ? search->only : &broad->moving;
    shared_search shared = {.broad = broad, .search = search, .structure = structure};
    if (search->only == NULL && broad->cache.has_all_pairs && broad->cache.changes == 0) {
        shared.remembered_parts = parts_of(broad->cache.pairs.count, QD_SINK_BATCH);
    } else if (structure->count > 0) {
        shared.structure_parts =
            algorithm->part_count != NULL ? algorithm->part_count(structure->self) : 1;
    }
    if (search->only == NULL && broad->cache.members > 0) {
        shared.crossing_parts = parts_of(structure->count, CROSSINGS_IN_PART);
        shared.remembered_parts = parts_of(broad->cache.pairs.count, QD_SINK_BATCH);
    }
    const uint32_t grain = algorithm->info.is_quadratic ? BOXES_A_QUADRATIC_LANE : BOXES_A_LANE;
    const qd_jobs *jobs = &broad->setup.jobs;
    qd_jobs_run(jobs, run_lane, &shared,
                search->is_parallel ? qd_jobs_lanes_for(jobs, structure->count, grain) : 1);
    search->tests = atomic_load(&shared.tests);
    search->pairs = atomic_load(&shared.pairs);
    search->nonsense = atomic_load(&shared.nonsense);
    broad->plugin_faults.nonsense += search->nonsense;
    broad->plugin_faults.is_endless |= atomic_load(&shared.is_endless);
    return atomic_load(&shared.is_interrupted) ? QD_INTERRUPTED : QD_OK;
}

qd_plugin_faults qd_broad_plugin_faults(const qd_broad *broad) {
    return broad->plugin_faults;
}

static qd_status run_for_the_record(qd_broad *broad, qd_pair_search *search, qd_error *error) {
    const qd_status status = qd_pair_search_run(broad, search);
    broad->stats.tests = search->tests;
    broad->stats.pairs = search->pairs;
    qd_broad_note_memory(broad);
    return qd_error_from(error, status);
}

qd_status qd_broad_candidates(qd_broad *broad, qd_candidates_fn *report, void *user,
                              qd_error *error) {
    qd_pair_search search = {
        .report_in_lane = report, .user = user, .is_rough = true, .is_parallel = true};
    return run_for_the_record(broad, &search, error);
}

qd_status qd_broad_count_pairs(qd_broad *broad, qd_error *error) {
    return run_for_the_record(broad, &(qd_pair_search){.is_parallel = true}, error);
}

qd_status qd_broad_pairs(qd_broad *broad, qd_pairs_fn *report, void *user, qd_error *error) {
    return run_for_the_record(broad, &(qd_pair_search){.report = report, .user = user}, error);
}
