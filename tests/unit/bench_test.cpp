#include <gmock/gmock.h>

#include "base/error.hpp"
#include "bench/comparison.hpp"

namespace gatehouse::bench {
namespace {

/// "name:ratio" or "name:status" for each shape, the worst first; or the error.
std::string compared(std::string_view reference, std::string_view candidate,
                     const BenchSettings& settings = {}) try {
  Strings shapes;
  for (const ShapeResult& shape :
       compare(read_results(reference, "old", settings, settings.reference_name),
               read_results(candidate, "new", settings, settings.candidate_name), settings)) {
    if (shape.status != ShapeStatus::ignored) {
      shapes.push_back(
          concat(lower(shape.name), ':',
                 shape.ratio > 0 ? with_decimals(shape.ratio, 2) : std::string(name_of(shape.status))));
    }
  }
  return join(shapes, " ");
} catch (const UsageError& error) {
  return error.what();
}

constexpr std::string_view plain_table = "name,time_ms\na,1500\nb,0.5\n";

TEST(BenchTables, EverySpreadsheetFormatGivesTheSameResult) {
  for (
      const std::string_view table : {
          "name,time_ms\na,3000\nb,0.25",
          "\xEF\xBB\xBFName,Time (ms)\r\nA,3000\r\n,\r\n\r\nB,0.25\r\n",
          "name,time_ms\ra,3000\rb,0.25\r",
          "sep=;\nname;time [ms]\na;3.000,0\nb;0,25\n",
          "name\ttime_ms\t\na\t3 000\t\nb\t2.5E-01\t\n",
          "\"name\",\"time_ms\"\n\"a\",\"3,000.00\"\n\"b\",\"0.25\"\n",
          "Results of Monday,\n\ntime_ms,name\n0.25,b\n3000,a\n3000.25,Total\n",
          ",name,latency_us,notes\n0,a,3000000,\"slow,\nreally\"\n1,b,250,\n",
          "name,time\na,3 s\nb,250 µs\n",
          "name,time\n-,[ms]\na,3000\nb,0.25\n",
          "```csv\nname,time_ms\na,3000\nb,0.25\n```\n",
          "name,time,unit\na,3,s\nb,250,us\n",
          "| name | time (ms) |\n|---|---|\n| a | 3000 |\n| b | 0.25 |\n",
          "- On Monday, with the time, in ms\nname,time_ms\na,3000\nb,0.25\n\n- Slow, sadly\n* Runs: 3, 4\n",
          "| name | time (ms) |\n|-|-|\n| a | 3000 |\n| b | 0.25 |\n\n- b is 2x faster\nThat is all.\n",
          R"([{"name": "a", "time_ms": 3000}, {"time_ms": 0.25, "name": "b", "note": null}])",
          "{\"name\": \"a\", \"time_ms\": 3000}\r\n\r\n{\"name\": \"b\", \"time_ms\": 0.25}\r\n",
          R"({"gpu": "H100", "results": [{"case": {"name": "a"}, "time_s": 3}, {"case": {"name": "b"}, "time_s": 25e-5}]})",
          R"({"benchmarks": [{"name": "a", "stats": {"median": 3}}, {"name": "b", "stats": {"median": 25e-5}}]})",
          "title:\r\n  name  Time (µs)\r\n0    a  3000000.0\r\n1    b      250.0\r\n",
          "name,run,time_ms\na,1,3000\na,2,1\na,3,9000\nb,1,0.25\n",
      }) {
    EXPECT_EQ(compared(plain_table, table), "a:0.50 b:2.00") << table;
  }
}

TEST(BenchTables, TritonsReportsAreReadAsPrintedAndAsSaved) {
  BenchSettings settings;
  settings.reference_name = "Torch";
  settings.candidate_name = "Triton FP16";
  const std::string printed = R"(add-fwd:
       N  Triton FP16 (GB/s)  Torch (GB/s)
0  128.0                 2.5           5.0
Some other output.
add-bwd:
       N  Triton FP16 (GB/s)  Torch (GB/s)
0  128.0                10.0           5.0
)";
  EXPECT_EQ(compared(printed, printed, settings), "add-fwd n=128:0.50 add-bwd n=128:2.00");
  const auto compare_alone = [&settings](const std::string& text) { return compared(text, text, settings); };
  EXPECT_EQ(compare_alone(replace_all(printed, "bwd", "fwd")), "add-fwd n=128:0.50 add-fwd #2 n=128:2.00");
  EXPECT_THAT(compare_alone(printed.substr(0, printed.size() - 3)),
              testing::HasSubstr("old:6: this table is cut off"));
  EXPECT_THAT(compare_alone(printed + "Warning\n1  256.0   1.0   9.0\n"),
              testing::HasSubstr("cut off or interrupted"));
  EXPECT_EQ(compare_alone("a:\n   N  Triton FP16 (Time (ms))  Torch (Time (ms))\n0  1                      "
                          "2.0                1.0\n"
                          "b:\n   N  Triton FP16 (us)  Torch (us)\n0  1               1.0         2.0\n"),
            "a n=1:0.50 b n=1:2.00");
  EXPECT_EQ(compare_alone(R"([{"N": 1, "Torch": {"time_ms": 1}, "Triton FP16": {"time_ms": 2}}])"),
            "n=1:0.50");
  // Older releases give no unit.
  settings = {};
  settings.metric = "Triton";
  settings.unit = "ms";
  EXPECT_EQ(compared("N,Triton,Torch\n128.000000,0.250000,0.512345\n",
                     "N,Triton,Torch\n128.000000,0.500000,0.498765\n", settings),
            "n=128:0.50");
}

TEST(BenchTables, NoGuessHidesARegression) {
  for (const char* column : {"samples", "iters", "flops"}) {
    const std::string table = concat(column, ",time_ms\n1024,1\n65536,10\n");
    EXPECT_THAT(compared(table, table), testing::HasSubstr("may be another shape")) << column;
  }
  EXPECT_EQ(compared("index,ms\n0,1\n1,1\n2,1\n", "index,ms\n0,4\n1,1\n2,1\n"),
            "index=0:0.25 index=1:1.00 index=2:1.00");
  EXPECT_EQ(compared("n,tflops,compile_time_s\n0.1,100,3\n", "n,tflops,compile_time_s\n0.1,50,2\n"),
            "n=0.1:0.50");
  EXPECT_EQ(compared("n,ms,max_diff\n1,1,0\n", "n,ms,max_diff,allclose\n1,1,0.5,False\n"), "n=1:errored");
}

TEST(BenchTables, ARowOfTotalsIsIgnored) {
  EXPECT_EQ(compared("name,n,ms\na,8,1\n", "name,n,ms\na,8,2\nTotal,8,2\n"), "a n=8:0.50");
}

TEST(BenchTables, InvalidMeasurementsNeverPass) {
  for (const char* cell : {"nan", "NaN", "inf", "0", "-1", "", "#DIV/0!", "N/A", "1.2.3", "5%"}) {
    const std::string table = concat("name,time_ms\na,", cell, "\nb,0.5\n");
    EXPECT_EQ(compared(plain_table, table), "a:invalid b:1.00") << cell;
    EXPECT_EQ(compared(table, plain_table), "a:invalid b:1.00") << cell;
  }
  EXPECT_EQ(compared(plain_table, "name,time_ms\nb,0.5\nc,1\n"), "a:missing c:missing b:1.00");
  EXPECT_EQ(compared(plain_table, ""), "a:missing b:missing");
  EXPECT_EQ(compared(plain_table, "name,time_ms,status\na,1,OOM\nb,0.5,ok\n"), "a:errored b:1.00");
}

TEST(BenchTables, ErrorsNameTheCause) {
  const std::pair<std::string_view, const char*> cases[] = {
      {"name,time_ms\na,\"1,500\"\nb,1\n", "may separate thousands"},
      {"name,time_ms\na,1,5\n", "new:2: this row has 3 cells"},
      {"name,time_ms\na,\"1\n", "never closed"},
      {"name,GB/s\na,1\nb,1\n", "pick a metric that both have"},
      {"name,time\na,1\nb,1\n", "state the unit"},
      {"name,score\na,1\n", "names a time or a throughput"},
      {"PK\3\4", "save the table as CSV"},
      {{"n\0a\0", 4}, "UTF-16"},
      {R"({"benchmarks": [{"name": "a", "real_)", "is truncated"},
      {R"({"results": []})", "without a list of `benchmarks`"}};
  for (const auto& [table, cause] : cases) {
    EXPECT_THAT(compared(plain_table, table), testing::HasSubstr(cause));
  }
}

TEST(BenchTables, AHigherRateIsBetter) {
  EXPECT_EQ(compared("name,GB/s\na,2\n", "name,Bandwidth (MB/s)\na,1000\n"), "a:0.50");
  EXPECT_EQ(compared("name,TFLOPS\na,2\n", "name,GFLOP/s\na,4000\n"), "a:2.00");
}

TEST(BenchTables, AShapeAtTheLimitIsNotAboveIt) {
  const auto verdict = [](std::string_view table) {
    return compare(read_results("n,GB/s\n1,100", "old", {}), read_results(table, "new", {}), {}).at(0).status;
  };
  EXPECT_EQ(verdict("n,MB/s\n1,99000"), ShapeStatus::slow);
  EXPECT_EQ(verdict("n,MB/s\n1,99001"), ShapeStatus::ok);
}

TEST(BenchTables, ShapeNamesTheColumnsThatTellShapesApart) {
  const std::string_view reference = "samples,seed,ms\n1024,7,1\n65536,7,10\n";
  const std::string_view candidate = "samples,seed,ms\n1024,8,2\n65536,8,5\n";
  BenchSettings settings;
  settings.shape = {"samples"};
  EXPECT_EQ(compared(reference, candidate, settings), "samples=1024:0.50 samples=65536:2.00");
  settings.shape = {"size"};
  EXPECT_THAT(compared(reference, candidate, settings), testing::HasSubstr("no column 'size'"));
}

TEST(BenchTables, DecimalSettlesAnAmbiguousNumber) {
  const std::string_view reference = "name,ms\na,3\n";
  const std::string_view candidate = "name,ms\na,\"1,500\"\n";
  BenchSettings settings;
  settings.decimal = BenchSettings::Decimal::comma;
  EXPECT_EQ(compared(reference, candidate, settings), "a:2.00");
  settings.decimal = BenchSettings::Decimal::point;
  EXPECT_EQ(compared("name,ms\na,750\n", candidate, settings), "a:0.50");
  EXPECT_THAT(compared(plain_table, "name;ms\na;1,5\nb;0.5\n"),
              testing::HasSubstr("both decimal points and decimal commas; set `decimal`"));
}

TEST(BenchTables, GoogleBenchmarkStatisticsAreNotShapes) {
  const std::pair<std::string_view, const char*> cases[] = {
      {"a/repeats:3,9,1,7,ms\na/repeats:3,8,4,7,ms\na/repeats:3,7,90,7,ms\n", "a:0.50"},
      {"a,9,4,7,ms\na_mean,1,1,7,ms\na_median,1,1,7,ms\na_stddev,1,0,0,ms\na_cv,1,0,0,ms\n", "a:0.50"},
      {"a_mean,3,8,7,ms\na_median,3,1000,7,us\na_stddev,3,5,7,ms\n", "a:2.00"},
      {"a_mean,3,1,7,ms\n", "a:missing"}};
  for (const auto& [rows, expected] : cases) {
    EXPECT_EQ(compared("name,ms\na,2\n", concat("name,iterations,real_time,cpu_time,time_unit\n", rows)),
              expected)
        << rows;
  }
}

TEST(BenchNames, AnImplementationIsAWordInTheNamesOfTheBenchmarks) {
  const std::string_view both = R"({"context": {}, "benchmarks": [
    {"name": "BM_gemm/64", "real_time": 4}, {"name": "BM_gemm_tiled/64", "real_time": 8},
    {"name": "BM_gemm/128", "real_time": 8}, {"name": "BM_gemm_tiled/128", "real_time": 4}]})";
  BenchSettings settings;
  settings.reference_name = "gemm";
  settings.candidate_name = "GEMM_tiled";
  EXPECT_EQ(compared(both, both, settings), "bm_*/64:0.50 bm_*/128:2.00");
  settings.candidate_name = "gem";
  EXPECT_THAT(compared(both, both, settings), testing::HasSubstr("no benchmark or column named 'gem'"));

  const std::string_view table = "name,ms\ncublas_f16,1\nours_f16,2\n";
  settings.reference_name = "cublas";
  settings.candidate_name = "ours";
  EXPECT_EQ(compared(table, table, settings), "*_f16:0.50");
}

TEST(BenchJson, GoogleBenchmark) {
  const auto against = [](std::string_view runs) {
    return compared("name,time_ms\na,2\n", concat(R"({"context": {}, "benchmarks": [)", runs, "]}"));
  };
  EXPECT_EQ(
      against(
          R"({"name": "a/repeats:3", "real_time": 1, "time_unit": "ms"}, {"name": "a/repeats:3", "real_time": 4000, "time_unit": "us"},
                       {"name": "a/repeats:3", "real_time": 90, "time_unit": "ms"})"),
      "a:0.50");
  EXPECT_EQ(
      against(
          R"({"name": "a_median", "run_name": "a", "run_type": "aggregate", "aggregate_name": "median", "real_time": 1e6})"),
      "a:2.00");
  EXPECT_EQ(
      against(
          R"({"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 1})"),
      "a:incomplete");
  EXPECT_EQ(against(R"({"name": "a", "real_time": 1, "repetitions": 3})"), "a:incomplete");
  EXPECT_EQ(against(R"({"name": "a", "real_time": 1, "error_occurred": true})"), "a:errored");
  EXPECT_EQ(against(R"({"name": "a", "real_time": 1, "skipped": true})"), "a:errored");
  EXPECT_EQ(against(R"({"name": "a", "real_time": NaN})"), "a:invalid");
}

TEST(BenchJson, Nvbench) {
  const auto with = [](std::string_view state) {
    return concat(
        R"({"devices": [{"name": "H100"}], "benchmarks": [{"name": "copy", "devices": [0], "states": [{"name": "Device=0 N=8", )",
        state, "}]}]}");
  };
  const auto taking = [&with](std::string_view seconds) {
    return with(
        concat(R"("summaries": [{"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": ")",
               seconds, "\"}]}]"));
  };
  EXPECT_EQ(compared(taking("0.001"), taking("2e-3")), "copy n=8:0.50");
  EXPECT_EQ(compared(taking("0.001"), taking("nan")), "copy n=8:invalid");
  EXPECT_EQ(compared(taking("0.001"), with(R"("is_skipped": true, "skip_reason": "out of memory")")),
            "copy n=8:errored");
  EXPECT_EQ(compared(taking("0.001"), with(R"("summaries": null)")), "copy n=8:incomplete");
  const std::string_view not_run =
      R"({"devices": [{"name": "H100"}], "benchmarks": [{"name": "copy", "devices": [0], "states": []}]})";
  EXPECT_EQ(compared(not_run, not_run), "copy:incomplete");
}

}  // namespace
}  // namespace gatehouse::bench
