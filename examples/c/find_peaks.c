/* Follows a moving spot through some frames: one plan, and a run for each frame. */
#include <ladder/kernels.h>
#include <stdio.h>
#include <stdlib.h>

enum { kSide = 32, kFrames = 4 };

static void check(ladder_status status) {
  if (status == LADDER_OK) return;
  fprintf(stderr, "Ladder: %s\n", ladder_message());
  exit(EXIT_FAILURE);
}

int main(void) {
  ladder_peak problem = ladder_peak_defaults();
  problem.n = 1;
  problem.h = problem.w = kSide;
  ladder_plan* plan;
  check(ladder_peak_plan(&plan, LADDER_HOST, &problem));
  printf("%s\n", ladder_summary(plan));

  int missed = 0;
  for (int frame = 0; frame < kFrames; ++frame) {
    const float x = 10 + 1.3F * frame, y = 20 - 0.7F * frame;
    float plane[kSide][kSide], peak[4];
    for (int j = 0; j < kSide; ++j) {
      for (int i = 0; i < kSide; ++i) plane[j][i] = -(i - x) * (i - x) - (j - y) * (j - y);
    }
    check(ladder_peak_run(plan, &plane[0][0], NULL, peak, NULL));
    printf("frame %d: the spot is at x = %.3f, y = %.3f\n", frame, peak[0], peak[1]);
    missed |= !((peak[0] - x) * (peak[0] - x) + (peak[1] - y) * (peak[1] - y) < 1e-6F);
  }
  ladder_destroy(plan);
  return missed;
}
