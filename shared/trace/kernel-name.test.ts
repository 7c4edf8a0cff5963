import { expect, test } from 'vitest';
import { shortKernelName } from './kernel-name.ts';

test.each([
  ['blur', 'blur'],
  ['Memcpy HtoD (Pageable -> Device)', 'Memcpy HtoD (Pageable -> Device)'],
  ['zeCommandListAppendMemoryCopy(M2D)', 'zeCommandListAppendMemoryCopy(M2D)'],
  ['at::Blur<float>[SIMD32 {16; 1; 1} {256; 1; 1}]', 'Blur[SIMD32 {16; 1; 1} {256; 1; 1}]'],
  ['void (anonymous namespace)::softmax_forward<float, 10>(float*, int)', 'softmax_forward'],
  ['ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevComm*, unsigned long)', 'ncclDevKernel_AllReduce_Sum_f32_RING_LL'],
  ['void cutlass::Kernel2<cutlass_80_sgemm_nt>(cutlass_80_sgemm_nt::Params)', 'cutlass_80_sgemm_nt'],
  [
    'void cutlass::device_kernel<cutlass::gemm::kernel::GemmUniversal<cute::tuple<int, int>, void> >(cutlass::gemm::kernel::GemmUniversal<cute::tuple<int, int>, void>::Params)',
    'GemmUniversal',
  ],
  [
    'void at::native::vectorized_elementwise_kernel<4, at::native::AUnaryFunctor<float, at::native::MulFunctor<float> > >(int)',
    'vectorized_elementwise_kernel<MulFunctor>',
  ],
  [
    'main::{lambda(sycl::_V1::handler&)#2}::operator()(sycl::_V1::handler&) const::{lambda(sycl::_V1::id<1>)#1}',
    'main lambda 2',
  ],
  ["typeinfo name for solve(sycl::_V1::queue&)::'lambda0'(sycl::_V1::nd_item<1>)", 'solve lambda 2'],
  ['main::{lambda(sycl::_V1::handler&)#1}::operator()(sycl::_V1::handler&) const::VectorAdd', 'VectorAdd'],
  ['_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE0_clES2_EUlNS0_2idILi1EEEE_', 'main lambda 2'],
  ['_ZTSZ4mainEUlN4sycl3_V12idILi1EEEE_', 'main lambda 1'],
  ['_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_E9VectorAdd', 'VectorAdd'],
  ['_ZTS9VectorAdd', 'VectorAdd'],
  [
    '_ZTSN4sycl3_V16detail18RoundedRangeKernelINS0_4itemILi1ELb1EEELi1EZ5solvevEUlNS0_2idILi1EEEE1_EE',
    'solve lambda 3',
  ],
  [
    '_ZTSN6compat12experimental6detail13KernelFunctorIXadL_ZN7cutlass13device_kernelINS3_4fmha6kernel6ReduceILb1EEEEEvNT_6ParamsEEEEE',
    'Reduce',
  ],
  [
    'compat::experimental::detail::KernelFunctor<&(void cutlass::device_kernel<cutlass::fmha::kernel::Reduce<true> >(cutlass::fmha::kernel::Reduce<true>::Params))>',
    'Reduce',
  ],
  [
    '_ZTSN2at6native3xpu27VectorizedElementwiseKernelILi4ENS1_10AddFunctorIfEEEE',
    'VectorizedElementwiseKernel<AddFunctor>',
  ],
  ['x'.repeat(100), `${'x'.repeat(79)}…`],
])('%s', (name, short) => expect(shortKernelName(name)).toBe(short));
