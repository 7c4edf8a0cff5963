kernel void add(int n, global const float4* a, global const float4* b, global float4* out) {
  out[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}

kernel void reduce(int n, global const float4* in, global float* out) {
  local float part[256];
  int me = get_local_id(0);
  float4 sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  part[me] = sum.x + sum.y + sum.z + sum.w;
  for (int active = 128; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active) part[me] += part[me + active];
  }
  if (me == 0) out[get_group_id(0)] = part[0];
}

kernel void stencil(int n, global const float* in, global float* out) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

kernel void bodies(int n, global const float4* in, global float4* out) {
  local float4 others[256];
  float4 own = in[get_global_id(0)];
  float3 pull = 0;
  for (int first = 0; first < 2048; first += 256) {
    others[get_local_id(0)] = in[first + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 256; k++) {
      float3 apart = others[k].xyz - own.xyz;
      float near = native_rsqrt(dot(apart, apart) + 0.01f);
      pull += apart * (others[k].w * near * near * near);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = (float4)(pull, 0);
}
