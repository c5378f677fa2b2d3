# For rattler-build. make-package sets the two variables, from the source tarball.
context:
  version: ${{ env.get("NVCC_SAFE_VERSION") }}

package:
  name: nvcc-safe
  version: ${{ version }}

source:
  path: ${{ env.get("NVCC_SAFE_TARBALL") }}

build:
  script:
    - ./configure --prefix="$PREFIX" --without-libexplain --dynamic-shim
    - make -j"$CPU_COUNT" install

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - make
    - pkg-config
  host:
    - pcre2
    - libsqlite
    - libarchive
    - zstd
    - lz4-c

tests:
  - script:
      - nvcc-safe rules

about:
  summary: A drop-in nvcc that makes old CUDA code build, with nothing edited
  license: MIT
  license_file: LICENSE
