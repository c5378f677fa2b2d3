/* Ends a unit that has msvc.h. */
inline const char *nvcc_safe_error_string(unsigned status)
{
    return ::cudaGetErrorString((::cudaError_t)status);
}
