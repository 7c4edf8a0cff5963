// Its time grows with `steps`, but x soon reaches a fixed point, so its output does not change with them.
__kernel void converge(__global float *out, float rate, int steps) {
  float x = get_global_id(0) % 1024;
  for (int i = 0; i < steps; i++) x = x * rate + 1.0f;
  out[get_global_id(0)] = x;
}
