kernel void counts(int n, global const uint* in, global uint* out) {
  uint seen[256], best = 0;
  for (int b = 0; b < 256; b++) seen[b] = 0;
  for (int k = 0; k < 64; k++) seen[in[k * n + get_global_id(0)] % 256]++;
  for (int b = 0; b < 256; b++) best += seen[b] * b;
  out[get_global_id(0)] = best;
}
kernel void counts_fixed(int n, global const uint* in, global uint* out) {
  uint best = 0;
  for (int k = 0; k < 64; k++) best += in[k * n + get_global_id(0)] % 256;
  out[get_global_id(0)] = best;
}

kernel void lookup(int n, global const float* in, global float* out) {
  float x = in[get_global_id(0)], table[64], sum = 0;
  for (int k = 0; k < 64; k++) table[k] = x * k + 1;
  uint state = get_global_id(0);
  for (int k = 0; k < 128; k++) {
    state = state * 1664525 + 1013904223;
    sum += table[state >> 26];
  }
  out[get_global_id(0)] = sum;
}
kernel void lookup_fixed(int n, global const float* in, global float* out) {
  float x = in[get_global_id(0)], sum = 0;
  uint state = get_global_id(0);
  for (int k = 0; k < 128; k++) {
    state = state * 1664525 + 1013904223;
    sum += x * (state >> 26) + 1;
  }
  out[get_global_id(0)] = sum;
}

// Evolves 384 values for each work-item, WIDE of them at a time.
#define EVOLVE(WIDE) \
  float x = in[get_global_id(0)], sum = 0; \
  _Pragma("unroll 1") for (int first = 0; first < 384; first += WIDE) { \
    float value[WIDE]; \
    _Pragma("unroll") for (int k = 0; k < WIDE; k++) value[k] = x + first + k; \
    _Pragma("unroll 1") for (int turn = 0; turn < turns; turn++) { \
      _Pragma("unroll") for (int k = 0; k < WIDE; k++) value[k] = value[k] * 0.99f + x; \
    } \
    _Pragma("unroll") for (int k = 0; k < WIDE; k++) sum += value[k]; \
  } \
  out[get_global_id(0)] = sum
kernel void wide(int n, int turns, global const float* in, global float* out) { EVOLVE(384); }
kernel void wide_fixed(int n, int turns, global const float* in, global float* out) { EVOLVE(48); }
kernel void capped(int n, int turns, global const float* in, global float* out) { EVOLVE(64); }
