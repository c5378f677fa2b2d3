__global__ void bump(int *v) { v[threadIdx.x]++; }
