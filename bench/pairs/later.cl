kernel void volume(int n, global const float* in, global float* out) {
  size_t i = (get_global_id(0) * 64 + get_global_id(1)) * 64 + get_global_id(2);
  out[i] = 3 * in[i];
}
kernel void volume_fixed(int n, global const float* in, global float* out) {
  size_t i = (get_global_id(2) * 64 + get_global_id(1)) * n + get_global_id(0);
  out[i] = 3 * in[i];
}

#define BLEND(STEP) \
  local float2 ring[128 * 9]; \
  int me = get_local_id(0); \
  ring[me * STEP] = in[get_global_id(0)]; \
  barrier(CLK_LOCAL_MEM_FENCE); \
  float2 sum = 0; \
  for (int k = 0; k < 128; k++) sum += ring[(me + k) % 128 * STEP]; \
  out[get_global_id(0)] = sum.x + sum.y
kernel void blend(int n, global const float* in, global float* out) { BLEND(8); }
kernel void blend_fixed(int n, global const float* in, global float* out) { BLEND(1); }

kernel void matches(int n, global const uint* in, global uint* out) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(out + (in[i] & 3), in[i]);
}
kernel void matches_fixed(int n, global const uint* in, global uint* out) {
  local uint sums[4];
  if (get_local_id(0) < 4) sums[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(sums + (in[i] & 3), in[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < 4) atomic_add(out + get_local_id(0), sums[get_local_id(0)]);
}

#define SETTLE(INDEX) \
  int left = in[INDEX] > 0.9f ? 3000 : 30; \
  float x = get_global_id(0); \
  while (left-- > 0) x = x * 0.99f + 1; \
  out[get_global_id(0)] = x
kernel void settle(int n, global const float* in, global float* out) { SETTLE(get_global_id(0)); }
kernel void settle_fixed(int n, global const float* in, global float* out) { SETTLE(get_group_id(0)); }

kernel void rows(int n, global const float* in, global float* out) {
  global const float* p = in + get_global_id(0) * 32;
  global const float* const end = p + 32;
  float sum = 0;
  while (p != end) sum += *p++;
  out[get_global_id(0)] = sum;
}
kernel void rows_fixed(int n, global const float* in, global float* out) {
  float sum = 0;
  for (global const float* p = in + get_global_id(0); p < in + 32 * n; p += n) sum += *p;
  out[get_global_id(0)] = sum;
}

#define HISTORY(WORDS) \
  typedef struct { float past[WORDS]; } History; \
  local History all[128]; \
  volatile local History* mine = all + get_local_id(0); \
  float x = in[get_global_id(0)], sum = 0; \
  for (int j = 0; j < 32; j++) mine->past[j] = x + j; \
  for (int j = 32; j--;) sum += mine->past[j]; \
  out[get_global_id(0)] = sum
kernel void history(int n, global const float* in, global float* out) { HISTORY(32); }
kernel void history_fixed(int n, global const float* in, global float* out) { HISTORY(33); }

typedef struct { int least, most; } Range;
kernel void range(int n, global const int* in, global Range* out) {
  int value = in[get_global_id(1) * n + get_global_id(0)];
  atomic_min(&out->least, value);
  atomic_max(&out->most, value);
}
kernel void range_fixed(int n, global const int* in, global Range* out) {
  local Range own;
  bool isFirst = get_local_id(0) + get_local_id(1) == 0;
  if (isFirst) own = (Range){INT_MAX, INT_MIN};
  barrier(CLK_LOCAL_MEM_FENCE);
  int value = in[get_global_id(1) * n + get_global_id(0)];
  atomic_min(&own.least, value);
  atomic_max(&own.most, value);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (isFirst) {
    atomic_min(&out->least, own.least);
    atomic_max(&out->most, own.most);
  }
}

float rise(float x) { for (int i = 0; i < 400; i++) x = x * x + 0.1f; return x; }
float fall(float x) { for (int i = 0; i < 400; i++) x = x * 0.5f - 0.2f; return x; }
#define EITHER(WHICH) float x = in[get_global_id(0)] / 2; out[get_global_id(0)] = WHICH & 1 ? rise(x) : fall(x)
kernel void either(int n, global const float* in, global float* out) { EITHER(get_global_id(0)); }
kernel void either_fixed(int n, global const float* in, global float* out) { EITHER(get_group_id(0)); }

typedef struct { uint bins[32], count; } Tally;
void tally(Tally* all, uint value) { all->bins[value >> 27] += value; all->count++; }
kernel void tallies(int n, global const uint* in, global uint* out) {
  Tally all = {{0}, 0};
  uint value = in[get_global_id(0)], mine = value & 31;
  for (int j = 0; j < 64; j++) tally(&all, value = value * 1664525u + 1013904223u);
  out[get_global_id(0)] = all.bins[mine] + all.count;
}
kernel void tallies_fixed(int n, global const uint* in, global uint* out) {
  uint value = in[get_global_id(0)], mine = value & 31, sum = 64;
  for (int j = 0; j < 64; j++) {
    value = value * 1664525u + 1013904223u;
    sum += value >> 27 == mine ? value : 0;
  }
  out[get_global_id(0)] = sum;
}

kernel void upwards(int n, global const float* in, global float* out) {
  for (int row = n - 1; row >= 0; row--) out[row * n + get_global_id(0)] = sqrt(in[row * n + get_global_id(0)]);
}
kernel void upwards_fixed(int n, global const float* in, global float* out) {
  out[get_global_id(0)] = sqrt(in[get_global_id(0)]);
}

// The eighth power of a share from 0 to 1 is a ninth on average.
#define RAMP(TURNS) \
  float x = in[get_global_id(0)]; \
  int turns = TURNS; \
  for (int j = 0; j < turns; j++) x = x * 0.99f + 1; \
  out[get_global_id(0)] = x
kernel void ramp(int n, global const float* in, global float* out) {
  RAMP(180000 * pown((float)get_group_id(0) / get_num_groups(0), 8));
}
kernel void ramp_fixed(int n, global const float* in, global float* out) { RAMP(20000); }

#define WAVES(SIN, EXP) \
  float x = in[get_global_id(0)]; \
  for (int j = 0; j < 32; j++) x = SIN(x) + EXP(-x) / 2; \
  out[get_global_id(0)] = x
kernel void waves(int n, global const float* in, global float* out) { WAVES(sin, exp); }
kernel void waves_fixed(int n, global const float* in, global float* out) { WAVES(native_sin, native_exp); }
