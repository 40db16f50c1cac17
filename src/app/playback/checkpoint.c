#include "app/playback/checkpoint.h"

#include "app/os/process.h"
#include "io/text/output.h"

#include <errno.h>
#include <string.h>

static const double RUNNING_GAP_MS = 250;
static const double GAP_IN_COSTS = 50;
static const double UNNOTICED_MS = 20; /* so quick that a paused world is kept at every change */
static const double FIRST_MS_A_BODY = 0.002; /* until the cost has been measured */

qd_status qd_checkpoint_open(qd_checkpoint *checkpoint, qd_checkpoint_index *index,
                             qd_error *error) {
    checkpoint->index = index;
    for (; checkpoint->open_count < QD_CHECKPOINT_COPIES; checkpoint->open_count++) {
        FILE *file = qd_process_file_open(checkpoint->open_count);
        if (file == NULL) {
            return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot make a temporary file: %s",
                           strerror(errno));
        }
        checkpoint->files[checkpoint->open_count] = file;
    }
    checkpoint->ended_ms = qd_clock_ms();
    return QD_OK;
}

void qd_checkpoint_close(qd_checkpoint *checkpoint) {
    while (checkpoint->open_count > 0) {
        (void)fclose(checkpoint->files[--checkpoint->open_count]);
    }
}

static bool is_due(const qd_checkpoint *checkpoint, const qd_frame *frame) {
    const bool is_first = atomic_load(&checkpoint->index->written) == 0;
    const double cost_ms = is_first ? FIRST_MS_A_BODY * frame->bodies : checkpoint->cost_ms;
    return (cost_ms < UNNOTICED_MS && (is_first || frame->is_paused)) ||
           qd_clock_ms() - checkpoint->ended_ms >
               qd_max(RUNNING_GAP_MS, frame->is_paused ? cost_ms : GAP_IN_COSTS * cost_ms);
}

/* How many bytes it wrote; negative on failure. */
static int64_t write_over(FILE *file, const qd_player *player) {
    clearerr(file);
    const bool is_written =
        fseek(file, 0, SEEK_SET) == 0 && qd_player_write(player, NULL, file, NULL) == QD_OK;
    return fflush(file) == 0 && is_written && !ferror(file) ? ftell(file) : -1;
}

void qd_checkpoint_update(qd_checkpoint *checkpoint, const qd_player *player,
                          const qd_frame *frame) {
    const uint64_t revision = qd_player_revision(player);
    if (checkpoint->open_count == 0 || revision == 0 || revision == checkpoint->revision ||
        !is_due(checkpoint, frame)) {
        return;
    }
    const double start_ms = qd_clock_ms();
    const uint32_t next = atomic_load(&checkpoint->index->written) + 1;
    const uint32_t copy = next % QD_CHECKPOINT_COPIES;
    checkpoint->index->copies[copy].bytes = write_over(checkpoint->files[copy], player);
    if (checkpoint->index->copies[copy].bytes >= 0) {
        memcpy(checkpoint->index->copies[copy].step_name, frame->step_name,
               sizeof frame->step_name);
        atomic_store(&checkpoint->index->written, next);
    }
    checkpoint->revision = revision;
    checkpoint->ended_ms = qd_clock_ms();
    checkpoint->cost_ms = checkpoint->ended_ms - start_ms;
}

static qd_status copy_out(FILE *file, int64_t bytes, FILE *stream, qd_error *error) {
    char block[BUFSIZ];
    for (int64_t done = 0; done < bytes;) {
        const size_t wanted = bytes - done < BUFSIZ ? (size_t)(bytes - done) : BUFSIZ;
        if (fseek(file, (long)done, SEEK_SET) != 0 || fread(block, 1, wanted, file) != wanted) {
            return QD_FAIL(error, QD_ERROR_SYSTEM, "the last good state cannot be read back");
        }
        (void)fwrite(block, 1, wanted, stream);
        done += (int64_t)wanted;
    }
    return QD_OK;
}

qd_status qd_checkpoint_save(const qd_checkpoint *checkpoint, const char *path,
                             const char **step_name, qd_error *error) {
    const uint32_t written = atomic_load(&checkpoint->index->written);
    if (written == 0) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "the physics died before it had kept a state");
    }
    const uint32_t copy = written % QD_CHECKPOINT_COPIES;
    *step_name = checkpoint->index->copies[copy].step_name;
    qd_output output = {0};
    QD_TRY(qd_output_open(&output, path, error));
    return qd_output_close(&output,
                           copy_out(checkpoint->files[copy], checkpoint->index->copies[copy].bytes,
                                    output.stream, error),
                           error);
}
