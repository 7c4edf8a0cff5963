// The least that a host program does to run saxpy.cl once on the CPU. It prints the sum of the output.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum { kCount = 4096, kMaxPlatforms = 8, kMaxSource = 4096 };

static cl_device_id findCpu(void) {
  cl_platform_id platforms[kMaxPlatforms];
  cl_uint count = 0;
  cl_device_id device = NULL;
  clGetPlatformIDs(kMaxPlatforms, platforms, &count);
  for (cl_uint p = 0; p < count && p < kMaxPlatforms && !device; p++) {
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  }
  return device;
}

int main(void) {
  static char text[kMaxSource];
  static float x[kCount], y[kCount];
  if (fread(text, 1, sizeof text - 1, stdin) == 0) return 1;
  for (int i = 0; i < kCount; i++) {
    x[i] = (float)i;
    y[i] = 1;
  }

  cl_device_id device = findCpu();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  const char* source = text;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) return 1;
  cl_kernel kernel = clCreateKernel(program, "saxpy", NULL);

  const int n = kCount;
  const float a = 2;
  const size_t global = kCount, local = 64;
  cl_mem xs = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
  cl_mem ys = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof y, y, NULL);
  clSetKernelArg(kernel, 0, sizeof n, &n);
  clSetKernelArg(kernel, 1, sizeof a, &a);
  clSetKernelArg(kernel, 2, sizeof xs, &xs);
  clSetKernelArg(kernel, 3, sizeof ys, &ys);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
  if (clEnqueueReadBuffer(queue, ys, CL_TRUE, 0, sizeof y, y, 0, NULL, NULL) != CL_SUCCESS) return 1;

  double sum = 0;
  for (int i = 0; i < kCount; i++) sum += y[i];
  printf("%.0f\n", sum);
  return 0;
}
