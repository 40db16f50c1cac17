#include "tiles/landmarks.h"

#include "base/os/thread.h"
#include "tiles/searcher.h"

/* Distances stop short of it. Cutting them off there only weakens the bound. */
#define UNREACHED INT32_MAX

struct qd_landmarks {
    qd_memory *memory;
    qd_monitor monitor;         /* held while measuring, which the first search to need it does */
    qd_distances *distances[2]; /* over 8 neighbours, and over 4 */
    bool is_measured[2];
};

qd_landmarks *qd_landmarks_create(qd_memory *memory) {
    qd_landmarks *landmarks = qd_allocate(memory, 1, sizeof *landmarks);
    if (landmarks != NULL) {
        landmarks->memory = memory;
        qd_monitor_init(&landmarks->monitor);
    }
    return landmarks;
}

void qd_landmarks_destroy(qd_landmarks *landmarks) {
    if (landmarks != NULL) {
        qd_monitor_destroy(&landmarks->monitor);
        qd_free(landmarks->memory, landmarks->distances[0]);
        qd_free(landmarks->memory, landmarks->distances[1]);
        qd_free(landmarks->memory, landmarks);
    }
}

void qd_landmarks_outdate(qd_landmarks *landmarks) {
    landmarks->is_measured[0] = landmarks->is_measured[1] = false;
}

typedef struct survey {
    const qd_terrain *terrain;
    uint32_t moves; /* the directions allowed */
    qd_memory *memory;
    qd_distances *distances;
    qd_frontier frontier;
} survey;

/* The bound needs a move to be as long both ways, so it is priced by the cheaper of its tiles. */
static int64_t move_length(const qd_terrain *terrain, uint32_t from, uint32_t to,
                           uint32_t direction) {
    const int64_t length = qd_step_cost(direction);
    return terrain->costs == NULL ? length
                                  : (int64_t)(qd_min(terrain->costs[from], terrain->costs[to]) /
                                              terrain->least_cost * (double)length);
}

/* Dijkstra's search from `*cell`, which it then moves to the cell of that region that is farthest
 * from all the landmarks so far. False if memory ran out. */
static bool measure_from(survey *job, uint32_t landmark, uint32_t *cell) {
    const qd_terrain *terrain = job->terrain;
    qd_frontier *frontier = &job->frontier;
    qd_frontier_clear(frontier);
    qd_frontier_push(frontier, 0, *cell);
    job->distances[*cell].to[landmark] = 0;
    for (int32_t farthest = 0; !qd_frontier_is_empty(frontier);) {
        if (!qd_frontier_reserve(frontier, job->memory, QD_DIRECTIONS)) {
            return false;
        }
        const uint32_t here = qd_frontier_pop(frontier);
        const int32_t *distances = job->distances[here].to;
        if ((uint64_t)distances[landmark] != frontier->level) {
            continue;
        }
        int32_t nearest = UNREACHED;
        for (uint32_t i = 0; i < QD_LANDMARKS; i++) {
            nearest = qd_min_i32(nearest, distances[i]);
        }
        if (nearest > farthest) {
            farthest = nearest;
            *cell = here;
        }
        for (uint32_t moves = terrain->moves[here] & job->moves; moves != 0; moves &= moves - 1) {
            const uint32_t direction = (uint32_t)__builtin_ctz(moves);
            const uint32_t next = here + (uint32_t)terrain->offsets[direction];
            const int64_t sum = distances[landmark] + move_length(terrain, here, next, direction);
            const int32_t offer = sum < UNREACHED ? (int32_t)sum : UNREACHED - 1;
            if (offer < job->distances[next].to[landmark]) {
                job->distances[next].to[landmark] = offer;
                qd_frontier_push(frontier, (uint64_t)offer, next);
            }
        }
    }
    return true;
}

/* A region's first landmark is its first tile in reading order. */
static bool measure(survey *job) {
    const qd_terrain *terrain = job->terrain;
    for (uint32_t cell = 0; cell < terrain->cell_count; cell++) {
        for (uint32_t i = 0; i < QD_LANDMARKS; i++) {
            job->distances[cell].to[i] = UNREACHED;
        }
    }
    bool is_whole = qd_frontier_reserve(&job->frontier, job->memory, 1);
    for (uint32_t first = 0; first < terrain->cell_count; first++) {
        if (terrain->moves[first] != 0 && job->distances[first].to[0] == UNREACHED) {
            for (uint32_t landmark = 0, cell = first; landmark < QD_LANDMARKS; landmark++) {
                is_whole = is_whole && measure_from(job, landmark, &cell);
            }
        }
    }
    QD_ARRAY_FREE(job->memory, &job->frontier.heap);
    QD_ARRAY_FREE(job->memory, &job->frontier.ties);
    return is_whole;
}

const qd_distances *qd_landmarks_distances(qd_landmarks *landmarks, const qd_terrain *terrain,
                                           bool four_neighbours) {
    qd_distances **distances = &landmarks->distances[four_neighbours];
    bool *is_measured = &landmarks->is_measured[four_neighbours];
    qd_monitor_lock(&landmarks->monitor);
    if (*distances == NULL) {
        *distances = qd_allocate(landmarks->memory, terrain->cell_count, sizeof **distances);
    }
    if (*distances != NULL && !*is_measured) {
        *is_measured =
            measure(&(survey){terrain, four_neighbours ? QD_STRAIGHT_MOVES : QD_ALL_MOVES,
                              landmarks->memory, .distances = *distances});
    }
    const qd_distances *result = *is_measured ? *distances : NULL;
    qd_monitor_unlock(&landmarks->monitor);
    return result;
}
