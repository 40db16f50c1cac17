#include "app/simulation/side.h"

#include "app/simulation/source.h"
#include "geom/survey.h"

/* How much of the shown time is the latest step's. */
static const double SMOOTHING = 0.15;

qd_broad *qd_side_broad(const qd_side *side) {
    const bool is_exact =
        side->world != NULL && qd_world_get_def(side->world)->solver == QD_SOLVER_EXACT;
    return is_exact ? NULL : side->source->broad(side);
}

qd_status qd_side_open(qd_side *side, const qd_frame_source *source, const qd_broad_def *def,
                       qd_error *error) {
    *side = (qd_side){.source = source, .def = *def};
    side->def.algorithm = NULL;
    return qd_spec_parse(def->algorithm, def->plugin, &side->spec, error);
}

void qd_side_close(qd_side *side) {
    qd_world_destroy(side->world);
    qd_broad_destroy(side->list_broad);
    *side = (qd_side){0};
}

void qd_side_forget(qd_side *side) {
    side->fit = QD_FIT_NONE;
    side->has_figures = side->has_verdict = false;
}

static qd_status verify(qd_side *side, qd_error *error) {
    qd_broad *broad = side->source->broad(side);
    side->has_verdict = false;
    QD_TRY(qd_broad_verify(broad, &side->verdict, error));
    for (uint32_t i = 0; i < side->verdict.fault_count; i++) {
        side->faulty[i][0] = qd_broad_item_box(broad, side->verdict.faults[i].pair.a);
        side->faulty[i][1] = qd_broad_item_box(broad, side->verdict.faults[i].pair.b);
    }
    qd_text text = qd_text_over(side->verdict_text, sizeof side->verdict_text);
    const qd_names names = qd_side_names(side);
    qd_verdict_describe(&side->verdict, &names, &text);
    side->has_verdict = true;
    side->report.checks++;
    side->report.wrong_checks += !side->verdict.is_right;
    return QD_OK;
}

static qd_status verify_in_step(void *side, qd_world *world, qd_error *error) {
    (void)world;
    return verify(side, error);
}

void qd_side_adopt(qd_side *side, qd_world *world) {
    qd_world_destroy(side->world);
    side->world = world;
    side->uses_fallback = false;
    qd_side_set_defects(side, side->defects);
}

/* With no spec, the fallback: the default algorithm. */
static qd_status install_broad(qd_side *side, const qd_spec *spec, qd_error *error) {
    qd_spec used = spec != NULL ? *spec : qd_spec_at(0, NULL);
    used.cache = side->has_one_frame && used.cache == QD_CACHE_AUTO ? QD_CACHE_OFF : used.cache;
    const qd_spec_text algorithm = qd_spec_format(&used);
    QD_TRY(side->source->set_broad(side, algorithm.text, error));
    side->uses_fallback = spec == NULL;
    qd_side_set_defects(side, side->defects);
    return QD_OK;
}

qd_status qd_side_show_boxes(qd_side *side, const qd_box_frame *boxes, qd_error *error) {
    side->boxes = boxes;
    qd_side_forget(side);
    return side->list_broad != NULL ? QD_OK : install_broad(side, &side->spec, error);
}

qd_status qd_side_set_broad(qd_side *side, const qd_spec *spec, qd_error *error) {
    QD_TRY(install_broad(side, spec, error));
    side->spec = *spec;
    side->report = (qd_side_report){0};
    return QD_OK;
}

void qd_side_set_defects(qd_side *side, uint32_t defects) {
    side->defects = defects;
    if (side->world != NULL) {
        qd_world_set_defects(side->world, defects);
    }
    qd_broad_set_defects(side->source->broad(side), defects);
    qd_side_forget(side);
}

static qd_status use_fallback(qd_side *side, bool is_wanted, qd_error *error) {
    return is_wanted == side->uses_fallback
               ? QD_OK
               : install_broad(side, is_wanted ? NULL : &side->spec, error);
}

qd_status qd_side_refit(qd_side *side, qd_fit fit, qd_error *error) {
    QD_TRY(use_fallback(side, false, error));
    if (side->fit >= fit) {
        return QD_OK;
    }
    side->fit = QD_FIT_NONE;
    QD_TRY(side->source->build_broad(side, error));
    side->fit = QD_FIT_EXACT;
    return QD_OK;
}

static void note_figures(qd_side *side, uint64_t tests, uint64_t pairs, double ms) {
    qd_side_report *report = &side->report;
    report->tests = tests;
    report->pairs = pairs;
    report->bytes = qd_broad_get_stats(side->source->broad(side))->bytes;
    report->ms = report->ms > 0 ? report->ms + SMOOTHING * (ms - report->ms) : ms;
    side->has_figures = report->has_figures = true;
}

typedef struct pair_sums {
    const qd_box_frame *boxes; /* NULL for a world */
    uint64_t count, hash;
} pair_sums;

/* The hash is a sum, since pairs come in no set order. */
static bool sum_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    pair_sums *sums = user;
    for (uint32_t i = 0; i < count; i++) {
        if (sums->boxes == NULL || qd_box_frame_layers_meet(sums->boxes, pairs[i])) {
            sums->count++;
            sums->hash += qd_mix((uint64_t)pairs[i].a << 32 | pairs[i].b);
        }
    }
    return true;
}

qd_status qd_side_find_pairs(qd_side *side, qd_error *error) {
    qd_side_forget(side);
    const double start = qd_clock_ms();
    QD_TRY(qd_side_refit(side, QD_FIT_EXACT, error));
    const double built = qd_clock_ms();
    pair_sums sums = {side->boxes, 0, 0};
    QD_TRY(qd_broad_pairs(side->source->broad(side), sum_pairs, &sums, error));
    side->pairs_hash = sums.hash;
    const double end = qd_clock_ms();
    side->cost = (qd_step_cost){0};
    side->cost.phase_ms[QD_PHASE_BUILD] = (float)(built - start);
    side->cost.phase_ms[QD_PHASE_PAIRS] = (float)(end - built);
    const qd_broad_stats *stats = qd_broad_get_stats(side->source->broad(side));
    note_figures(side, stats->tests, sums.count, end - start);
    return QD_OK;
}

/* The game's pairs have a check of their own. */
static bool lacks_verdict(const qd_side *side) {
    return side->is_verifying && !side->has_verdict && !qd_side_is_game(side);
}

bool qd_side_lacks_figures(const qd_side *side) {
    return qd_side_broad(side) != NULL && (!side->has_figures || lacks_verdict(side));
}

qd_status qd_side_find_figures(qd_side *side, qd_error *error) {
    if (!side->has_figures) {
        QD_TRY(qd_side_find_pairs(side, error));
    }
    if (lacks_verdict(side)) {
        QD_TRY(qd_side_refit(side, QD_FIT_EXACT, error));
        QD_TRY(verify(side, error));
    }
    return QD_OK;
}

qd_status qd_side_step_world(qd_side *side, bool is_unseen, qd_error *error) {
    qd_world *world = side->world;
    qd_side_forget(side);
    QD_TRY(use_fallback(side, is_unseen && side->spec.algorithm->is_quadratic, error));
    qd_world_set_step_hook(world, side->is_verifying && !is_unseen ? verify_in_step : NULL, side);
    QD_TRY(qd_world_step(world, error));
    for (qd_phase phase = 0; phase < QD_PHASE_COUNT; phase++) {
        side->cost.phase_ms[phase] = (float)qd_world_phase_ms(world, phase);
    }
    if (!side->uses_fallback && qd_side_broad(side) != NULL) {
        side->fit = QD_FIT_AS_STEPPED;
        note_figures(side, qd_world_get_stats(world)->tests, qd_world_get_stats(world)->pairs,
                     qd_world_phase_ms(world, QD_PHASE_BUILD) +
                         qd_world_phase_ms(world, QD_PHASE_PAIRS));
    }
    return QD_OK;
}

uint32_t qd_side_item_count(const qd_side *side) {
    return side->source->items(side).count;
}

qd_box qd_side_item_box(const qd_side *side, uint32_t item) {
    const qd_items all = side->source->items(side);
    return all.bounds(all.items, item);
}

qd_names qd_side_names(qd_side *side) {
    return side->source->names(side);
}

qd_tag qd_side_tag(const qd_side *side, uint32_t item) {
    return side->source->tag(side, item);
}

bool qd_side_find(const qd_side *side, qd_tag tag, uint32_t *item) {
    return side->source->find(side, tag, item);
}

bool qd_side_pick(const qd_side *side, qd_vec2 point, double reach, uint32_t *item) {
    return side->source->pick(side, point, reach, item);
}
