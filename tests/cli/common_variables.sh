# shellcheck shell=bash
# Variables that several C units define, as gcc allowed before version 10.

# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

write_c_pair() {
    echo 'int count; void bump(void); int main(void) { bump(); return count != 1; }' >main.c
    echo "$1 void bump(void) { *(int *)&count += 1; }" >other.c
    gcc -fno-common -c main.c other.c
}

test_a_variable_that_c_units_have_in_common() {
    write_c_pair 'int count;'
    repairs common-variables -arch=sm_35 main.o other.o -o app
    expect_err 'warning: .*merged into one variable'
    ok ./app
    ar rc libother.a other.o
    repairs common-variables -arch=sm_35 main.o -L. -lother -o app
    ok ./app
}

test_gcc_links_common_variables_where_an_object_is_old() {
    find_toolkit
    write_c_pair 'int count;'
    echo '__global__ void k(int *p) { *p = 1; }' >k.cu
    local link=(gcc main.c other.o k.o -L"$LIBRARIES" "-Wl,-rpath,$LIBRARIES" -lcudart -lstdc++ -o app)
    ok nvcc-safe -arch=sm_90 -c k.cu
    refused nvcc-safe run -- "${link[@]}"
    expect_err 'common-variables, because this code does not look old'
    expect_no_err 'undone'
    ok nvcc-safe -arch=sm_35 -c k.cu
    repairs_host common-variables "${link[@]}"
    ok ./app
    refused nvcc-safe run -- "${link[@]}" -fno-common
    echo 'int count[8]; int main(void) {}' >main.c
    refused nvcc-safe run -- "${link[@]}"
    expect_err 'multiple definition.*count'
}

test_other_double_definitions_stay_errors() {
    local other
    for other in 'int count = 5;' 'int count[8];'; do
        write_c_pair "$other"
        refused nvcc-safe -arch=sm_35 main.o other.o -o app
        expect_err 'multiple definition.*count'
        expect_err defined-twice
    done
    write_c_pair 'int count;'
    refused nvcc-safe -arch=sm_90 main.o other.o -o app
    echo '__thread int count;' | tee first.c >second.c
    gcc -c first.c second.c
    refused nvcc-safe -arch=sm_35 -shared first.o second.o -o threads.so
    expect_err 'multiple definition.*count'
    echo 'int count; extern "C" void bump() {}' >other.cpp
    g++ -c other.cpp
    refused nvcc-safe -arch=sm_35 main.o other.o -o app
}

test_a_common_variable_never_yields_to_an_input_that_was_not_read() {
    echo 'int table = 7; void a(void), b(void); int main(void) { a(); b(); }' >main.c
    echo 'double table[100]; void a(void) {}' >a.c
    echo 'double table[100]; void b(void) {}' >b.c
    gcc -fno-common -c main.c a.c b.c
    mkdir far
    ar rc far/libmain.a main.o
    ar rc libboth.a a.o b.o
    LIBRARY_PATH=$PWD/far refused nvcc-safe -arch=sm_35 -lmain libboth.a -o app
    expect_err 'multiple definition.*table'
}
