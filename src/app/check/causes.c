/* Chooses the likely causes. A trait that the misses share proves little if the pairs that were
 * found share it too, so each is weighed against those. The best then takes its pairs away, and the
 * rest are weighed again, since a game may have two bugs. */
#include "app/check/check.h"

enum {
    LEAST_FULL = 5,   /* a load */
    ENOUGH_MISSES = 5 /* to believe what is not plain from one */
};

static const double NEARLY_ALL = 0.9;
/* A pair with the trait must be this many times as likely to be missed as one without. */
static const double CONTRAST = 3;

static bool takes(const qd_likely_cause *cause, uint32_t traits, uint32_t load) {
    return cause->trait == QD_TRAIT_OVERFULL ? load >= cause->load
                                             : (traits >> cause->trait & 1) != 0;
}

/* Fills in the counts, and returns the misses of which it cannot be told. */
static uint64_t count(const qd_check_tally *tally, const qd_likely_cause *earlier,
                      uint32_t earlier_count, qd_likely_cause *cause) {
    uint64_t unknown = 0;
    for (uint32_t traits = 0; traits < QD_TRAIT_SETS; traits++) {
        for (uint32_t load = 0; load <= QD_MOST_LOAD; load++) {
            const uint64_t *pairs = tally->pairs[traits][load];
            bool is_left = pairs[0] + pairs[1] > 0;
            for (uint32_t i = 0; is_left && i < earlier_count; i++) {
                is_left = !takes(&earlier[i], traits, load) &&
                          !(earlier[i].trait == QD_TRAIT_NEW && (traits & QD_PAST_UNKNOWN));
            }
            if (is_left && cause->trait == QD_TRAIT_NEW && (traits & QD_PAST_UNKNOWN)) {
                unknown += pairs[1];
            } else if (is_left && takes(cause, traits, load)) {
                cause->pairs += pairs[0] + pairs[1];
                cause->missed += pairs[1];
            } else if (is_left) {
                cause->other_pairs += pairs[0] + pairs[1];
                cause->other_missed += pairs[1];
            }
        }
    }
    return unknown;
}

/* From 0, for no cause, to 1 if the pairs with the trait are exactly the misses. */
static double fit_of(const qd_likely_cause *cause, uint64_t unknown) {
    const double missed = (double)cause->missed;
    const double pairs = (double)cause->pairs;
    const double other_missed = (double)cause->other_missed;
    const bool has_enough = cause->missed >= ENOUGH_MISSES;
    const bool is_shared = missed >= NEARLY_ALL * (missed + other_missed);
    const bool is_fatal = has_enough && missed >= NEARLY_ALL * pairs;
    const bool stands_out = missed * (double)cause->other_pairs >= CONTRAST * other_missed * pairs;
    const bool is_doubtful = cause->trait == QD_TRAIT_OVERFULL && cause->load < QD_PLAINLY_FULL &&
                             (!has_enough || cause->other_pairs == 0);
    if (cause->missed == 0 || !(is_shared || is_fatal) || !stands_out || is_doubtful) {
        return 0;
    }
    return 2 * missed / (pairs + missed + other_missed + (double)unknown);
}

/* The best fit is with the fullest cells, but the load at which the misses begin says more. */
static void find_onset(const qd_check_tally *tally, qd_likely_cause *causes, uint32_t last) {
    for (uint32_t load = causes[last].load; load >= LEAST_FULL; load--) {
        qd_likely_cause cause = {.trait = QD_TRAIT_OVERFULL, .load = load};
        count(tally, causes, last, &cause);
        if (cause.other_missed == 0) {
            causes[last] = cause;
            return;
        }
    }
}

uint32_t qd_likely_causes(const qd_check_tally *tally, qd_likely_cause causes[QD_TRAITS]) {
    if (tally->faults[QD_CHECK_MISSED] == 0) {
        return 0;
    }
    uint32_t found = 0;
    for (; found < QD_TRAITS; found++) {
        double best = 0;
        /* Each trait, and the last of them at every load from the greatest down. */
        for (uint32_t i = 0; i <= QD_TRAIT_OVERFULL + QD_MOST_LOAD - LEAST_FULL; i++) {
            qd_likely_cause cause = {.trait =
                                         i < QD_TRAIT_OVERFULL ? (qd_trait)i : QD_TRAIT_OVERFULL};
            cause.load = i < QD_TRAIT_OVERFULL ? 0 : QD_MOST_LOAD - (i - QD_TRAIT_OVERFULL);
            bool is_named = false;
            for (uint32_t earlier = 0; earlier < found; earlier++) {
                is_named |= causes[earlier].trait == cause.trait;
            }
            const uint64_t unknown = is_named ? 0 : count(tally, causes, found, &cause);
            const double fit = fit_of(&cause, unknown);
            if (fit > best) {
                best = fit;
                causes[found] = cause;
            }
        }
        if (best == 0) {
            break;
        }
        find_onset(tally, causes, found);
    }
    return found;
}
