// Kernels with one flaw each, whose line says which, and sound ones. All take the same arguments.
#define ARGS global const float *a, global float *b, global int *c, int n
#define ID get_global_id(0)
#define LID get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

kernel void copy(ARGS) { b[ID] = a[ID]; }
kernel void stencil(ARGS) {
  size_t i = ID + n;
  b[i] = a[i - n] + a[i - 1] + a[i] + a[i + 1] + a[i + n];
}
kernel void reduction(ARGS) {
  local float sums[256];
  sums[LID] = a[ID];
  for (int d = 128; d > 0; d >>= 1) {
    SYNC;
    if (LID < d) sums[LID] += sums[LID + d];
  }
  if (LID == 0) atomic_add(c, (int)sums[0]);
}
kernel void local_histogram(ARGS) {
  local int bins[256];
  bins[LID] = 0;
  SYNC;
  for (int k = 0; k < 16; k++) atomic_inc(&bins[(int)(a[ID + k * get_global_size(0)] * 255)]);
  SYNC;
  atomic_add(&c[LID], bins[LID]);
}

kernel void scatter(ARGS) {
  b[ID * 16] = a[ID]; // uncoalesced
}
kernel void one_field(ARGS) {
  b[ID] = a[ID * 8]; // uncoalesced
}
kernel void column(ARGS) {
  local float tile[256][32];
  for (int k = 0; k < 32; k++) tile[LID][k] = a[ID] + k; // bank-conflicts
  SYNC;
  b[ID] = tile[0][LID % 32];
}
kernel void strided_reduction(ARGS) {
  local float sums[256];
  sums[LID] = a[ID];
  for (int d = 1; d < 256; d *= 2) {
    SYNC;
    int i = 2 * d * LID;
    if (i < 256) sums[i] += sums[i + d]; // bank-conflicts
  }
  if (LID == 0) b[get_group_id(0)] = sums[0];
}
kernel void histogram(ARGS) {
  atomic_inc(&c[(int)(a[ID] * 16)]); // atomics
}
kernel void swap_loop(ARGS) {
  int old, seen = *(volatile global int *)c;
  do old = seen;
  while ((seen = atomic_cmpxchg(c, old, as_int(as_float(old) + a[ID]))) != old); // atomics
}
kernel void local_counter(ARGS) {
  local int count;
  if (LID == 0) count = 0;
  SYNC;
  for (int k = 0; k < 16; k++) atomic_add(&count, (int)ID + k); // atomics
  SYNC;
  c[ID] = count;
}
kernel void table(ARGS) {
  float own[64];
  for (int k = 0; k < 64; k++) own[k] = k;
  for (int k = 0; k < 64; k++) own[(int)(a[ID] * 63 + k) & 63] += 1; // private-memory
  b[ID] = own[n & 63];
}
kernel void two_paths(ARGS) {
  float x = a[ID];
  if (ID & 1) for (int k = 0; k < 8 * n; k++) x = x * x + 1; // divergence
  else for (int k = 0; k < 8 * n; k++) x = x * x - 1;
  b[ID] = x;
}
kernel void doubles(ARGS) {
  float x = a[ID];
  for (int k = 0; k < n; k++) x = x * 0.99 + 0.01; // fp64
  b[ID] = x;
}
kernel void powers(ARGS) {
  float x = a[ID];
  for (int k = 0; k < n; k++) x = pow(x, 2.0f); // slow-math
  b[ID] = x;
}
kernel void sum_in_place(ARGS) {
  for (int k = 0; k < 8 * n; k++) b[ID] += k; // redundant-loads
}
kernel void waiting(ARGS) {
  float x = a[ID];
  for (int k = 0; k < n; k++) {
    x = x * x + 1;
    SYNC; // barriers
  }
  b[ID] = x;
}
kernel void overrun(ARGS) {
  b[ID * 16] = a[ID + 1000000]; // out-of-bounds
}
