# shellcheck shell=bash
# Old host code keeps the meaning that its own compiler gave it. Each program exits with 0 if so.

write_programs() {
    mkdir .git
    echo "NVCCFLAGS = -arch=$1" >Makefile
    cat >punned.cpp <<'END'
__attribute__((noinline)) int both(int *count, void *same)
{
    *count = 1;
    *(short *)same = 2;
    return *count;
}
int main()
{
    static int count;
    int *volatile hidden = &count;
    return both(hidden, hidden) != 2;
}
END
    cat >null_this.cpp <<'END'
struct Node {
    __attribute__((noinline)) bool exists() { return this != 0; }
};
int main()
{
    Node *volatile none = 0;
    return none->exists();
}
END
}

test_an_old_project_s_host_code_is_right_again() {
    write_programs sm_35
    local name
    for name in punned null_this; do
        ok g++ -O2 $name.cpp -o bare
        refused ./bare
        ok nvcc-safe run -- g++ -O2 $name.cpp -o by-gcc
        ok ./by-gcc
        cp $name.cpp $name.cu
        ok nvcc-safe -arch=sm_35 -O2 $name.cu -o by-nvcc
        ok ./by-nvcc
    done
    expect_equal "$(last_call '[.changes[].rule] | index("host-aliasing")')" null
}

test_newer_projects_and_unoptimised_code_are_left_alone() {
    write_programs sm_80
    ok nvcc-safe run -- g++ -O2 -c punned.cpp
    expect_no_err added
    echo 'NVCCFLAGS = -arch=sm_35' >Makefile
    ok nvcc-safe run -- g++ -O0 -c punned.cpp
    expect_no_err added
    ok nvcc-safe run -- g++ -O2 -fstrict-aliasing -c punned.cpp
    expect_no_err host-aliasing
    echo 'CFLAGS = -DSIZE=sm_35' >Makefile
    ok nvcc-safe run -- g++ -O2 -c punned.cpp
    expect_no_err added
}

test_the_folder_of_an_old_toolkit_dates_a_project_that_names_no_target() {
    write_programs sm_35
    echo 'CUDA = /usr/local/cuda-8.0' >Makefile
    ok nvcc-safe run -- g++ -O2 -c punned.cpp
    expect_rule host-aliasing
    printf '%s\n' '# CUDA = /usr/local/cuda-8.0' 'CUDA = /usr/local/cuda-12.4' >Makefile
    ok nvcc-safe run -- g++ -O2 -c punned.cpp
    expect_no_err added
}
