float rise(float x) { for (int k = 0; k < 400; k++) x = x * 0.999f + 0.5f; return x; }
float fall(float x) { for (int k = 0; k < 400; k++) x = x * x * -0.1f + 0.7f; return x; }
kernel void parity(int n, global const float* in, global float* out) {
  int i = get_global_id(0);
  if (i % 2 == 0) out[i] = rise(in[i]);
  else out[i] = fall(in[i]);
}
kernel void parity_fixed(int n, global const float* in, global float* out) {
  int i = get_global_id(0);
  if (i / 32 % 2 == 0) out[i] = rise(in[i]);
  else out[i] = fall(in[i]);
}

#define PATH(number, formula) case number: for (int k = 0; k < 200; k++) x = formula; break
#define PATHS(choice) \
  float x = in[get_global_id(0)]; \
  switch (choice) { \
    PATH(0, x * 0.9f + 1); PATH(1, x * x * 0.1f + 0.2f); PATH(2, fabs(x - 0.3f) * 0.9f); PATH(3, fmin(x * 1.1f, 2 - x)); \
    PATH(4, 0.5f - x * 0.7f); PATH(5, fmax(x * 0.8f, 0.4f - x)); PATH(6, x * (1 - x) * 2.5f); PATH(7, (x + 3) * 0.25f); \
  } \
  out[get_global_id(0)] = x
kernel void cases(int n, global const int* kinds, global const float* in, global float* out) {
  PATHS(kinds[get_global_id(0)]);
}
kernel void cases_fixed(int n, global const int* kinds, global const float* in, global float* out) {
  PATHS(kinds[get_global_id(0) / 64]);
}

kernel void turns(int n, global const float* in, global float* out) {
  int i = get_global_id(0), count = i % 16 == 0 ? 4000 : 100;
  float x = in[i];
  for (int k = 0; k < count; k++) x = x * 0.999f + 0.5f;
  out[i] = x;
}
kernel void turns_fixed(int n, global const float* in, global float* out) {
  int i = get_global_id(0), count = i / 256 % 16 == 0 ? 4000 : 100;
  float x = in[i];
  for (int k = 0; k < count; k++) x = x * 0.999f + 0.5f;
  out[i] = x;
}
