# Gives a file its category by its path. The first category that matches wins, and a file that matches none is source.
#
#   folders       folder names, at any depth
#   top-folders   folder names, only at the root
#   names         whole file names
#   extensions    what follows the last dot
#   except        globs for the file names to which `extensions` does not apply
#   patterns      globs for the file name
#
# Letter case is ignored, except in a glob that contains a capital letter.

binary:
  extensions: [png, jpg, jpeg, gif, webp, bmp, ico, icns, tif, tiff, pdf, zip, gz, tgz, bz2, xz, zst, 7z, tar, jar,
               whl, so, dylib, dll, exe, a, o, class, pyc, wasm, cubin, fatbin, hsaco, metallib, ttf, otf, woff,
               woff2, mp3, mp4, wav, flac, ogg, mov, webm, npy, npz, pkl, pt, pth, ckpt, safetensors, gguf, onnx,
               h5, parquet, bin, docx, xlsx, pptx]

vendored:
  folders: [third_party, third-party, thirdparty, 3rdparty, 3rd_party, vendor, _vendor, vendored, _vendored,
            node_modules, site-packages]
  top-folders: [extern, external, .yarn]
  names: [gradlew, gradlew.bat, mvnw, mvnw.cmd, config.guess, config.sub, ltmain.sh, install-sh]

generated:
  folders: [__generated__]
  patterns: ['*_pb2.py*', '*_pb2_grpc.py*', '*.pb.*', '*.min.js', '*.min.css', '*.js.map', '*.css.map',
             '*.generated.*', '*_generated.h', '*_generated.go', 'zz_generated*']

test:
  folders: [test, tests, __tests__, unittest, unittests, unit_tests, unit-tests, integration_tests, integration-tests,
            e2e, e2e_tests, testsuite, testdata, test_data, test-data, __mocks__, __snapshots__, androidtest, testfixtures]
  names: [conftest.py, tests.py, tests.rs]
  extensions: [bats, snap]
  patterns: ['test_*', '*_test.*', '*_tests.*', '*_unittest.*', '*.test.*', '*.spec.*', '*_spec.rb',
             '*Test.java', '*Tests.java', '*Test.kt', '*Tests.kt', '*Test.swift', '*Tests.swift', '*Test.cpp',
             '*Tests.cpp', '*Test.cs', '*Tests.cs']

docs:
  folders: [docs, documentation]
  top-folders: [doc, licenses]
  extensions: [md, mdx, mdc, markdown, rst, rest, adoc, asciidoc, txt, text, ipynb, rmd, qmd, tex, bib, org, pod,
               texi, dox, man, svg, drawio, excalidraw, cff]
  names: [readme, license, licence, copying, notice, authors, contributors, maintainers, changelog, contributing]
  patterns: [CHANGES, NEWS, TODO, 'LICEN[SC]E[-_]*', 'COPYING[-_.]*']
  except: [cmakelists.txt, 'meson_options.txt', '*requirements*.txt', 'constraints*.txt']

config:
  extensions: [yaml, yml, json, jsonc, json5, jsonl, toml, ini, cfg, conf, config, properties, env, xml, plist, lock,
               lockfile, csv, tsv, pbtxt, textproto, csproj, vcxproj, sln, props, pbxproj, xcconfig, dockerfile, supp]
  names: [go.mod, go.sum, go.work, package.resolved, pipfile, manifest.in, codeowners, owners, dockerfile,
          containerfile, doxyfile, py.typed]
  patterns: ['*requirements*.txt', 'requirements*.in', 'constraints*.txt', 'Dockerfile.*']
