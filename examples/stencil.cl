// One step of heat diffusion in a cube of n x n x n points. Each work-item walks up one column.

__kernel void diffuse(int n, float rate, __global const float* in, __global float* out) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;

  const int plane = n * n;
  int at = plane + y * n + x;
  float below = in[at - plane];
  float here = in[at];
  for (int z = 1; z < n - 1; z++, at += plane) {
    const float above = in[at + plane];
    const float around = below + above + in[at - 1] + in[at + 1] + in[at - n] + in[at + n];
    out[at] = here + rate * (around - 6 * here);
    below = here;
    here = above;
  }
}
