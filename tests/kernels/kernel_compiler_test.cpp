#include "kernels/texts.h"
#include "steps/cuda/compiled_kernel.h"
#include "support/needs.h"
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <QDir>
#include <QTest>

using namespace texel;
using kernels::around;
using Sliders = std::array<bool, 4>;

class KernelCompilerTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        helper_ = kernels::compilerFor(75);
        NEED(helper_, "NVRTC");
    }

    void everyExampleCompilesWithoutAWord() {
        const std::map<QString, Sliders> sliders{{"copy", {}},
                                                 {"gain", {true, true}},
                                                 {"gaussian", {}},
                                                 {"neighbours", {true}},
                                                 {"transform", {true, true}}};
        QCOMPARE(QDir(":/kernels").count(), sliders.size());
        // The compiler's second half, and so the PTX, is another from 10.0 on.
        auto newer = kernels::compilerFor(120);
        if (!newer)
            newer = kernels::compilerFor(90);
        for (const auto& [name, expected] : sliders) {
            for (jit::Helper* helper : {helper_.get(), newer.get()}) {
                const auto kernel = detail::compileKernel(*helper, "k.cu", {kernels::example(name)});
                QCOMPARE(QString::fromStdString(kernel.failure + kernel.log), "");
                QVERIFY2(kernel.sliders == expected, qPrintable(name));
                QVERIFY2(kernel.mayRepeat, qPrintable(name));
            }
        }
    }

    void aSliderIsForWhatTheCodeReads() {
        const std::pair<std::string, Sliders> cases[]{
            {around("v.x = p.z; // p.x"), {false, false, true}},
            {around("v = {p.x, p.y, p.z, 1};"), {true, true, true}},
            {around("v.x = last(p);", "__device__ float last(float4 q) { return q.w; }\n"),
             {false, false, false, true}},
            {around("v.x = (&p.x)[x % 4];"), {true, true, true, true}}};
        const auto newer = kernels::compilerFor(120);
        for (const auto& [text, expected] : cases) {
            QVERIFY2(compile(text).sliders == expected, text.c_str());
            QVERIFY2(!newer || detail::compileKernel(*newer, "k.cu", {text}).sliders == expected,
                     text.c_str());
        }
    }

    void theFileSaysHowItIsLaunched() {
        QCOMPARE(toString(compile(around("")).block), "16x16");
        QCOMPARE(
            toString(
                compile(around("", "#define BLOCK_WIDTH (2 * 16)\nconstexpr int BLOCK_HEIGHT = 4;\n")).block),
            "32x4");
        const auto kernel =
            compile(around("extern __shared__ float held[]; held[x] = v.x; __syncthreads(); v.x = held[y];",
                           "enum { SHARED_BYTES = 4096, SECONDS_ALLOWED = 60 };\n"));
        QCOMPARE(kernel.sharedBytes, 4096);
        QCOMPARE(kernel.secondsAllowed, 60);
    }

    void whatIsWrongIsNamed() {
        std::string mangled = around("");
        mangled.erase(0, mangled.find("__global__"));
        const std::pair<std::string, const char*> cases[]{
            {around("v.x = nothing;"), "line 3: identifier \"nothing\" is undefined"},
            {around("one;\ntwo;"), "line 3: identifier \"one\" is undefined (and 1 more)"},
            {around("", "#include <vector>\n"), "line 1: "},
            {around("{"), "expected a \"}\""},
            {"", "no single function called filter"},
            {mangled, "filter lacks extern"},
            {"extern \"C\" __global__ void filter(float* pixels) {}", "filter has other parameters"},
            {around("", "#define SECONDS_ALLOWED 0.5\n"), "must be constant whole numbers"},
            {around("", "#define BLOCK_WIDTH 128\n"), "128x16, and a block has 1 to 1024 threads"},
            {around("", "#define BLOCK_WIDTH \"wide\"\n"), "must be constant whole numbers"},
            {around("extern __shared__ float held[]; v.x = held[y];"), "SHARED_BYTES"},
            {around("__shared__ float held[99999]; held[x] = v.x; __syncthreads(); v.x = held[y];"),
             "too much shared data"}};
        for (const auto& [text, cause] : cases) {
            const QString failure = QString::fromStdString(compile(text).failure);
            QVERIFY2(failure.contains(cause), qPrintable(failure + " lacks " + cause));
        }
    }

    void itTakesWhatNvccWould() {
        const auto kernel = compile(
            around(
                R"(uint8_t n = std::floor(M_PI) / UINT16_MAX; assert(n); if (x == 0) std::printf("%d\n", n); v.x = own() < INFINITY;)",
                "#include <cuda_runtime.h>\n#include <cstdio>\n#include <math.h>\n#include \"own.cuh\"\n"),
            {{"own.cuh", "__device__ float own() { return FLT_MAX; }"}});
        QCOMPARE(QString::fromStdString(kernel.failure + kernel.log), "");
        QVERIFY(!kernel.mayRepeat);
        QCOMPARE(
            QString::fromStdString(
                compile(around("", "#include \"own.cuh\"\n"), {{"own.cuh", "\nint n = nothing;"}}).failure),
            "own.cuh, line 2: identifier \"nothing\" is undefined");
    }

    void theToolkitsHeadersAreFound() {
        const auto kernel =
            compile(around("cooperative_groups::this_thread_block().sync(); v.x = __half(v.y);",
                           "#include <cooperative_groups.h>\n#include <cuda_fp16.h>\n"));
        NEED(!kernel.failure.starts_with("line 1: cannot open") &&
                 !kernel.failure.starts_with("line 2: cannot open"),
             "the Toolkit's headers");
        QCOMPARE(QString::fromStdString(kernel.failure + kernel.log), "");
    }

    void anyNameWillDo() {
        QCOMPARE(QString::fromStdString(detail::compileKernel(*helper_, "my \"ü\".cu", {around("")}).failure),
                 "");
    }

    void aFormatThatDoesNotFitIsAWarning() {
        const auto kernel = compile(around(R"(printf("%d", v.x);)"));
        QVERIFY(kernel.failure.empty());
        QVERIFY2(kernel.log.starts_with("k.cu(3): warning"), kernel.log.c_str());
        QVERIFY2(kernel.log.find("Remark") == std::string::npos, kernel.log.c_str());
    }

    void everyAccessIsChecked() {
        NEED_PROGRAM("ptxas");
        for (const int capability : {75, 120}) {
            const auto helper = kernels::compilerFor(capability);
            if (!helper)
                continue;
            for (const std::string& text :
                 {kernels::usingPointers, kernels::outOfBounds, kernels::example("gaussian"),
                  around("assert(x); if (y) __trap(); while (v.x < p.x) v.x *= p.y;")}) {
                const QString ptx =
                    QString::fromStdString(detail::compileKernel(*helper, "k.cu", {text}).checkedPtx);
                const QRegularExpression access(
                    R"((?:@\w+ )?\b(?:ld|st|atom|red|sust)\.(?!param)\S+\s[^\[;]*\[[%\d]|\btrap;)");
                QCOMPARE_GE(ptx.count(access), 1);
                for (const auto& match : access.globalMatch(ptx))
                    QVERIFY2(ptx.first(match.capturedStart()).endsWith("exit; }\n"),
                             qPrintable(match.captured()));

                QProcess assembler;
                const QTemporaryDir folder;
                assembler.start("ptxas", {QString("-arch=sm_%1").arg(capability), "-o",
                                          folder.filePath("k.cubin"), "--input-as-string", ptx});
                QVERIFY(assembler.waitForFinished());
                QCOMPARE(assembler.readAllStandardError(), "");
                QCOMPARE(assembler.exitCode(), 0);
            }
        }
    }

    void withoutNvrtcItSaysSo() {
        qputenv("TEXELVIEW_NVRTC", "/nowhere/libnvrtc.so");
        const auto helper = jit::Helper::forCapability(75);
        qunsetenv("TEXELVIEW_NVRTC");
        QVERIFY_THROWS_EXCEPTION(Error, detail::compileKernel(*helper, "k.cu", {}));
        try {
            detail::compileKernel(*jit::Helper::forCapability(999), "k.cu", {});
            QFAIL("no compiler knows such a GPU");
        } catch (const Error& error) {
            QVERIFY2(QString(error.what()).contains("pip install nvidia-cuda-nvrtc"), error.what());
        }
    }

private:
    detail::CompiledKernel compile(const std::string& text,
                                   const std::map<std::string, std::string>& headers = {}) {
        return detail::compileKernel(*helper_, "k.cu", {text, headers});
    }

    std::unique_ptr<jit::Helper> helper_;
};

QTEST_APPLESS_MAIN(KernelCompilerTest)
#include "kernel_compiler_test.moc"
