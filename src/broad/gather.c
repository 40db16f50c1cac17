/* Taking in the caller's boxes. */
#include "base/number.h"
#include "broad/state.h"

#include <string.h>

enum {
    GATHERED = 32, /* boxes at a time */
    SURVEYED = 64,
    BUILDS_BETWEEN_SURVEYS = 16,
    FAR_FROM_ORIGIN = 16 /* times the boxes' own extent */
};

static qd_status reserve(qd_broad *broad, uint32_t count) {
    qd_cache *cache = &broad->cache;
    const uint32_t kept = qd_min_u32(count, broad->exact.count);
    const uint32_t highest = qd_max_u32(count, cache->rests.count);
    if (!QD_ARRAY_RESERVE(&broad->memory, &broad->exact, count) ||
        !QD_ARRAY_RESERVE(&broad->memory, &broad->rounded, count) ||
        !QD_ARRAY_RESIZE(&broad->memory, &cache->rests, highest)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t i = kept; i < qd_max_u32(count, broad->exact.count); i++) {
        cache->rests.items[i] = 0;
    }
    return QD_OK;
}

qd_status qd_broad_refuse_box(const char *name, qd_box box, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_ARGUMENT,
                   "%s, from (%s, %s) to (%s, %s), must be finite, with no negative size", name,
                   qd_number_exact(box.min.x).text, qd_number_exact(box.min.y).text,
                   qd_number_exact(box.max.x).text, qd_number_exact(box.max.y).text);
}

static qd_status refuse(qd_box box, uint32_t index, qd_error *error) {
    char name[sizeof "box 4294967295"];
    qd_text text = qd_text_over(name, sizeof name);
    qd_text_add(&text, "box %u", index);
    return qd_broad_refuse_box(name, box, error);
}

typedef double two_doubles __attribute__((vector_size(16)));
typedef float two_floats __attribute__((vector_size(8)));
typedef int64_t two_words __attribute__((vector_size(16)));

static bool is_same_box(const qd_box *a, const qd_box *b) {
    two_words first[2], second[2];
    memcpy(first, a, sizeof first);
    memcpy(second, b, sizeof second);
    const two_words difference = (first[0] ^ second[0]) | (first[1] ^ second[1]);
    return (difference[0] | difference[1]) == 0;
}

/* qd_box_is_valid and qd_broad_round at once, for any box that needs no clamping. */
static bool round_if_ordinary(const qd_box *box, two_doubles origin, qd_box32 *rounded) {
    two_doubles corners[2];
    memcpy(corners, box, sizeof corners);
    const two_doubles low = corners[0] - origin;
    const two_doubles high = corners[1] - origin;
    const two_floats narrow[2] = {__builtin_convertvector(low, two_floats),
                                  __builtin_convertvector(high, two_floats)};
    memcpy(rounded, narrow, sizeof narrow);
    const two_doubles limit = {QD_BOX32_LIMIT, QD_BOX32_LIMIT};
    const two_words is_ordinary = (two_words)(-limit <= low) &
                                  (two_words)(corners[0] <= corners[1]) &
                                  (two_words)(high <= limit);
    return (is_ordinary[0] & is_ordinary[1]) != 0;
}

/* Ages the items of a block that are where they were, and lists the others. No branch depends on
 * which they are, since that cannot be predicted. */
static uint32_t list_moved(qd_broad *broad, const qd_box *boxes, qd_range block, uint32_t *moved) {
    const qd_box *exact = broad->exact.items;
    uint8_t *rests = broad->cache.rests.items;
    const uint32_t known =
        broad->spec.cache == QD_CACHE_OFF ? 0 : qd_min_u32(broad->exact.count, block.end);
    uint32_t count = 0;
    uint32_t item = block.begin;
    for (; item < known; item++) {
        const uint32_t is_still = is_same_box(&boxes[item - block.begin], &exact[item]);
        const uint32_t rest = rests[item];
        rests[item] = (uint8_t)((rest + (rest < QD_REST_LONGEST)) * is_still);
        moved[count] = item;
        count += 1 - is_still;
    }
    for (; item < block.end; item++) {
        moved[count++] = item;
    }
    return count;
}

/* Checks, keeps and rounds a box that has moved. */
static QD_ALWAYS_INLINE qd_status keep(qd_broad *broad, uint32_t item, const qd_box *box,
                                       qd_error *error) {
    const two_doubles origin = {broad->origin.x, broad->origin.y};
    qd_box32 *rounded = &broad->rounded.items[item];
    broad->exact.items[item] = *box;
    if (!round_if_ordinary(box, origin, rounded)) {
        if (!qd_box_is_valid(*box)) {
            return refuse(*box, item, error);
        }
        *rounded = qd_broad_round(broad, *box);
    }
    return QD_OK;
}

static qd_status gather_all(qd_broad *broad, const qd_box_source *source, qd_error *error) {
    const qd_box_source from = *source;
    const qd_box *exact = broad->exact.items;
    for (uint32_t first = 0; first < from.count; first += GATHERED) {
        const qd_range block = {first, qd_min_u32(first + GATHERED, from.count)};
        qd_box boxes[GATHERED];
        for (uint32_t item = first; item < block.end; item++) {
            boxes[item - first] = from.bounds(from.items, item);
            __builtin_prefetch(&exact[item]);
        }
        uint32_t moved[GATHERED] = {0};
        const uint32_t moved_count = list_moved(broad, boxes, block, moved);
        for (uint32_t i = 0; i < moved_count; i++) {
            QD_TRY(keep(broad, moved[i], &boxes[moved[i] - first], error));
        }
    }
    return QD_OK;
}

static qd_status keep_listed(qd_broad *broad, uint32_t item, const qd_box *box, qd_error *error) {
    uint8_t *rest = &broad->cache.rests.items[item];
    broad->holes -= *rest == QD_REST_HOLE;
    *rest = 0;
    if (box->min.x != INFINITY) {
        return keep(broad, item, box, error);
    }
    *rest = QD_REST_HOLE;
    broad->holes++;
    broad->exact.items[item] = QD_BOX_EMPTY;
    broad->rounded.items[item] = QD_NOWHERE;
    return QD_OK;
}

static qd_status gather_listed(qd_broad *broad, const qd_box_source *source, qd_error *error) {
    const qd_box_source from = *source;
    const uint32_t known = qd_min_u32(broad->exact.count, from.count);
    uint8_t *rests = broad->cache.rests.items;
    const uint32_t aged = qd_broad_updates_in_place(broad) ? 0 : known;
    for (uint32_t item = 0; item < aged; item++) {
        rests[item] = (uint8_t)(rests[item] + (rests[item] < QD_REST_LONGEST));
    }
    for (uint32_t first = 0; first < from.listed_count; first += GATHERED) {
        const uint32_t *listed = from.listed + first;
        const uint32_t count = qd_min_u32(GATHERED, from.listed_count - first);
        qd_box boxes[GATHERED];
        for (uint32_t i = 0; i < count; i++) {
            boxes[i] = from.bounds(from.items, listed[i]);
            __builtin_prefetch(&broad->exact.items[listed[i]]);
            __builtin_prefetch(&broad->rounded.items[listed[i]]);
            __builtin_prefetch(&rests[listed[i]]);
        }
        for (uint32_t i = 0; i < count; i++) {
            /* Comparing would wait for memory, and spares an update in place little. */
            if (listed[i] >= aged || !is_same_box(&boxes[i], &broad->exact.items[listed[i]])) {
                QD_TRY(keep_listed(broad, listed[i], &boxes[i], error));
            }
        }
    }
    return QD_OK;
}

qd_survey qd_broad_survey(const qd_broad *broad) {
    if (broad->holes == 0) {
        return qd_survey_of(broad->input.items, broad->input.bounds, 0, broad->input.count);
    }
    qd_box sample[SURVEYED];
    uint32_t taken = 0;
    const uint32_t stride = qd_broad_present(broad) / SURVEYED + 1;
    for (uint32_t item = 0, seen = 0; item < broad->input.count; item++) {
        if (broad->cache.rests.items[item] != QD_REST_HOLE && ++seen == stride) {
            sample[taken++] = broad->exact.items[item];
            seen = 0;
        }
    }
    qd_survey survey = qd_survey_of(taken > 0 ? sample : NULL, qd_bounds_in_array, 0, taken);
    const double size = qd_min(qd_max(survey.usual_size.x, survey.usual_size.y), DBL_MAX);
    survey.spacing = qd_max(survey.spacing / sqrt(stride), qd_max(size, DBL_MIN));
    return survey;
}

/* Moves the origin to the boxes if they are far from it. */
static void follow_boxes(qd_broad *broad) {
    const qd_survey survey = qd_broad_survey(broad);
    broad->spacing = survey.spacing;
    const qd_vec2 extent = qd_add(qd_box_size(survey.core), survey.usual_size);
    const qd_vec2 away = qd_sub(survey.middle, broad->origin);
    if (qd_max(fabs(away.x), fabs(away.y)) <= FAR_FROM_ORIGIN * qd_max(extent.x, extent.y)) {
        return;
    }
    broad->origin = survey.middle;
    qd_cache_empty(&broad->cache);
    broad->moving.count = 0;
    for (uint32_t i = 0; i < broad->exact.count; i++) {
        if (!qd_is_nowhere(broad->rounded.items[i])) {
            broad->rounded.items[i] = qd_broad_round(broad, broad->exact.items[i]);
        }
    }
}

/* A survey would be a good part of a small build, so between surveys one box stands for all. */
static bool is_survey_due(qd_broad *broad, qd_vec2 witness_before) {
    const qd_box witness = broad->exact.items[broad->exact.count / 2];
    const double before = qd_length(qd_sub(witness_before, broad->origin));
    return broad->builds_since_survey++ % BUILDS_BETWEEN_SURVEYS == 0 ||
           qd_length(qd_sub(witness.min, broad->origin)) > FAR_FROM_ORIGIN * before;
}

/* For updates in place: each time that about half of the boxes have changed. */
static bool has_turned_over(qd_broad *broad, uint32_t changes) {
    broad->updates_since_survey += changes;
    const bool is_due = broad->moving.count == 0 ||
                        broad->updates_since_survey > broad->exact.count / 2 + SURVEYED * 4;
    broad->updates_since_survey = is_due ? 0 : broad->updates_since_survey;
    return is_due;
}

qd_status qd_broad_gather(qd_broad *broad, const qd_box_source *source, qd_error *error) {
    const uint32_t count = source->count;
    if (count > QD_BROAD_MOST_ITEMS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "%s boxes are too many; the limit is %s",
                       qd_number_grouped(count).text, qd_number_grouped(QD_BROAD_MOST_ITEMS).text);
    }
    const qd_vec2 witness =
        broad->exact.count > 0 ? broad->exact.items[broad->exact.count / 2].min : broad->origin;
    QD_TRY(qd_error_from(error, reserve(broad, count)));
    QD_TRY((source->listed != NULL ? gather_listed : gather_all)(broad, source, error));
    broad->exact.count = count;
    broad->input = (qd_packed_boxes){.boxes = broad->rounded.items,
                                     .count = count,
                                     .bounds = qd_bounds_in_array,
                                     .items = broad->exact.items};
    const bool is_in_place = source->listed != NULL && qd_broad_updates_in_place(broad);
    if (count > broad->holes && (is_in_place ? has_turned_over(broad, source->listed_count)
                                             : is_survey_due(broad, witness))) {
        follow_boxes(broad);
    }
    return QD_OK;
}
