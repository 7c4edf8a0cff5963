kernel void increment(global int* count) {
  atomic_inc(count);
}

// As C++ mangles scale<float>(float*), and as SYCL names the kernel of a class app::Stencil.
kernel void _Z5scaleIfEvPT_(global int* count) {
  atomic_add(count, 2);
}

kernel void _ZTSN3app7StencilE(global int* count) {
  atomic_add(count, 3);
}
