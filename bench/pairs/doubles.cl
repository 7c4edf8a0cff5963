kernel void literals(int n, global const float* in, global float* out) {
  float x = in[get_global_id(0)];
  for (int k = 0; k < 200; k++) x = x * 0.75 + 0.125;
  out[get_global_id(0)] = x;
}
kernel void literals_fixed(int n, global const float* in, global float* out) {
  float x = in[get_global_id(0)];
  for (int k = 0; k < 200; k++) x = x * 0.75f + 0.125f;
  out[get_global_id(0)] = x;
}
