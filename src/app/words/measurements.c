#include "app/words/measurements.h"

#include "app/words/words.h"
#include "geom/box.h"

enum {
    BINS_IN_A_SENTENCE = 4
};

/* Momentum below this share of the bodies' own is rounding, and would only clutter the sentence. */
static const double NO_MOMENTUM = 1e-12;

static bool has_momentum(const qd_measurements *measured) {
    const double bin_width = measured->speeds.bin_width;
    const double scale = bin_width > 0 ? measured->bodies * measured->temperature / bin_width : 0;
    return qd_length(measured->momentum) > NO_MOMENTUM * scale;
}

static void describe_motion(const qd_measurements *measured, qd_text *text) {
    qd_text_add(text, "Energy is %.6g, and the temperature kT is %.6g.\n", measured->energy,
                measured->temperature);
    const qd_vec2 momentum = measured->momentum;
    if (!has_momentum(measured)) {
        qd_text_add(text, "Total momentum is zero.\n");
    } else {
        qd_text_add(text, "Total momentum is %.4g along x and %.4g along y.\n", momentum.x,
                    momentum.y);
    }
}

static void describe_collisions(const qd_measurements *measured, qd_text *text) {
    if (measured->collision_rate == 0) {
        qd_text_add(text, "No two bodies have collided in this time.\n");
        return;
    }
    qd_text_add(text, "A body collides %.4g times in unit time", measured->collision_rate);
    if (measured->is_hard_disk_fluid) {
        qd_text_add(text, "; hard disks give %.4g", measured->hard_disk_collision_rate);
    }
    qd_text_add(text, ".\nThe mean free path is %.4g.\n", measured->mean_free_path);
}

static void describe_pressure(const qd_measurements *measured, qd_text *text) {
    qd_text_add(text, "Pressure Z is %.4f at %.1f%% cover", measured->pressure_z,
                100 * measured->cover);
    if (measured->is_hard_disk_fluid) {
        const double excess = measured->pressure_z / measured->hard_disk_z - 1;
        qd_text_add(text, ", %.2f%% %s the hard-disk value of %.4f", 100 * fabs(excess),
                    excess < 0 ? "below" : "above", measured->hard_disk_z);
    }
    qd_text_add(text, ".\n");
}

void qd_measure_describe(const qd_measurements *measured, qd_text *text) {
    if (measured->bodies == 0) {
        qd_text_add(text, "There are no free bodies to measure.\n");
        return;
    }
    describe_motion(measured, text);
    if (measured->span > 0) {
        describe_collisions(measured, text);
    }
    if (measured->has_pressure) {
        describe_pressure(measured, text);
    }
}

void qd_measure_rows(const qd_measurements *measured, qd_text *text) {
    if (measured->bodies == 0) {
        qd_measure_describe(measured, text);
        return;
    }
    const qd_vec2 momentum = has_momentum(measured) ? measured->momentum : (qd_vec2){0, 0};
    qd_word_row(text, "Energy", "%.6g", measured->energy);
    qd_word_row(text, "Temperature, kT", "%.6g", measured->temperature);
    qd_word_row(text, "Momentum along x", "%s", qd_word_length(momentum.x).text);
    qd_word_row(text, "Momentum along y", "%s", qd_word_length(momentum.y).text);
    if (measured->span > 0 && measured->collision_rate > 0) {
        qd_word_row(text, "Mean free path", "%.4g", measured->mean_free_path);
        qd_word_row(text, "A body's collision rate", "%.4g", measured->collision_rate);
        if (measured->is_hard_disk_fluid) {
            qd_word_row(text, "Rate for hard disks", "%.4g", measured->hard_disk_collision_rate);
        }
    }
    if (measured->has_pressure) {
        qd_word_row(text, "Area covered", "%.1f%%", 100 * measured->cover);
        qd_word_row(text, "Pressure, Z", "%.4f", measured->pressure_z);
        if (measured->is_hard_disk_fluid) {
            qd_word_row(text, "Z for hard disks", "%.4f", measured->hard_disk_z);
        }
    }
}

void qd_measure_describe_speeds(const qd_measurements *measured, qd_text *text) {
    const qd_speed_histogram *speeds = &measured->speeds;
    if (measured->temperature == 0) {
        qd_text_add(text, "No body moves against the others, so there is no spread of speeds.\n");
        return;
    }
    qd_text_add(
        text, "The speeds' fourth-moment ratio is %.3f: one speed gives 1, and Rayleigh's law 2.\n",
        speeds->moment_ratio);
    for (uint32_t first = 0; first < QD_SPEED_BINS; first += BINS_IN_A_SENTENCE) {
        const uint32_t end = first + BINS_IN_A_SENTENCE;
        double share = 0;
        double rayleigh = 0;
        for (uint32_t bin = first; bin < end; bin++) {
            share += speeds->share[bin];
            rayleigh += speeds->rayleigh[bin];
        }
        qd_text_add(text, "Speeds from %.3g ", first * speeds->bin_width);
        if (end < QD_SPEED_BINS) {
            qd_text_add(text, "to %.3g", end * speeds->bin_width);
        } else {
            qd_text_add(text, "up");
        }
        qd_text_add(text, ": %.1f%% of bodies; Rayleigh's law gives %.1f%%.\n", 100 * share,
                    100 * rayleigh);
    }
}

void qd_measure_series_header(qd_text *text) {
    qd_text_add(text, "step,time,energy,temperature,momentum_x,momentum_y,collision_rate,"
                      "mean_free_path,pressure_z,hard_disk_z,moment_ratio\n");
}

static void add_cell(qd_text *text, bool is_measured, double value) {
    qd_text_add(text, ",%s", is_measured ? qd_number_exact(value).text : "");
}

void qd_measure_series_row(const qd_measurements *measured, qd_text *text) {
    qd_text_add(text, "%llu", (unsigned long long)measured->steps);
    add_cell(text, true, measured->time);
    add_cell(text, true, measured->energy);
    add_cell(text, true, measured->temperature);
    add_cell(text, true, measured->momentum.x);
    add_cell(text, true, measured->momentum.y);
    add_cell(text, measured->span > 0, measured->collision_rate);
    add_cell(text, measured->collision_rate > 0, measured->mean_free_path);
    add_cell(text, measured->has_pressure, measured->pressure_z);
    add_cell(text, measured->is_hard_disk_fluid, measured->hard_disk_z);
    add_cell(text, measured->temperature > 0, measured->speeds.moment_ratio);
    qd_text_add(text, "\n");
}
