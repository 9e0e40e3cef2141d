// The functions that _engine.py calls. Those that give text give the cause of a failure, or null.
#include "catalog.h"
#include "guest.h"
#include "step_contents.h"
#include "steps_message.h"
#include <texel/user_kernel.h>

#include <texel/python_metrics.h>
#include <texel/tensor.h>

#include <cmath>

namespace texelview::python {

using namespace texel;

/// _tensors.py packs it.
struct Layout {
    enum Kind : std::int32_t { Plain, Bfloat, Boolean };
    enum Values : std::int32_t { Data, Linear, Srgb };

    /// Frames, rows, columns and channels; and their strides in bytes.
    std::array<std::int64_t, 4> shape;
    std::array<std::int64_t, 4> strides;
    Depth depth;
    Kind kind;
    Values values;
    /// Negative for the host.
    std::int32_t device;
};

struct Outcome {
    std::int32_t height, width, channels;
    Depth depth;
    /// A boolean stays one.
    std::int32_t staysWithinValues;
};

struct PairRequest {
    /// The range of data, unless they are NaN.
    double low, high;
    std::int64_t border;
};

namespace {

Tensor tensorOf(void* data, const Layout& layout) {
    const auto [frames, height, width, channels] = layout.shape;
    Format format{.depth = layout.depth, .hasAlpha = channels % 2 == 0, .channels = int(channels)};
    if (layout.values == Layout::Data) {
        format.meaning = SampleMeaning::Data;
        format.hasAlpha = false;
        format.holdsLabels = layout.kind == Layout::Boolean;
        format.declaredRange = format.holdsLabels ? std::optional(Interval{0, 1}) : std::nullopt;
    } else if (traitsOf(layout.depth).isFloat) {
        format.floatsAreEncoded = layout.values == Layout::Srgb;
    } else if (layout.values == Layout::Linear) {
        format.space.curve = TransferCurve::linear();
    }
    return {static_cast<std::byte*>(data),
            int(frames),
            checkedSize(double(width), double(height)),
            format,
            {layout.strides[0], layout.strides[1], layout.strides[2], layout.strides[3]},
            layout.device < 0 ? MemoryKind::Host : MemoryKind::Device,
            layout.kind == Layout::Bfloat};
}

const char* guarded(const auto& work) {
    thread_local std::string cause;
    try {
        Visit visit;
        work(visit);
        return nullptr;
    } catch (const std::bad_alloc&) {
        return "not enough memory";
    } catch (const std::exception& error) {
        return (cause = error.what()).c_str();
    }
}

std::vector<std::string> wordsIn(const char* const* words) {
    std::vector<std::string> all;
    for (; *words; ++words)
        all.emplace_back(*words);
    return all;
}

/// As _compare.py reads them.
double* writeFigures(const Measures& measures, double* out) {
    const Interval range = measures.range.value_or(Interval{NAN, NAN});
    out = std::ranges::copy(
              std::array{double(measures.errors.differingPixels), double(measures.errors.nonFinitePixels),
                         double(measures.nonFiniteAt.x), double(measures.nonFiniteAt.y),
                         double(measures.missingPixels), double(measures.isClipped), range.low, range.high},
              out)
              .out;
    for (const auto& [metric, value] : measures.values)
        *out++ = value.value_or(NAN);
    return out;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

const char* texelview_catalog() {
    static const std::string text = catalogText();
    return text.c_str();
}

const char* texelview_keep_contents(const char* bytes, std::size_t count, Step** contents) {
    return guarded([&](Visit&) {
        auto step = std::make_unique<Step>();
        Reader reader({bytes, count});
        passContents(reader, *step);
        *contents = step.release();
    });
}

void texelview_drop_contents(Step* contents) {
    delete contents;
}

const char* texelview_plan(const char* steps, std::size_t count, const Layout* source, Outcome* outcome) {
    return guarded([&](Visit&) {
        const std::vector<Step> list = stepsIn({steps, count}).list;
        const Tensor tensor = tensorOf(nullptr, *source);
        const Size size = resultSize(tensor.size, list);
        const Format format = resultFormat(tensor.size, tensor.format, list);
        *outcome = {size.height, size.width, format.channels, format.depth,
                    neverOvershoots(tensor.size, tensor.format, list)};
    });
}

const char* texelview_process(const char* steps, std::size_t count, void* source, const Layout* sourceLayout,
                              void* result, const Layout* resultLayout, void* stream) {
    return guarded([&](Visit& visit) {
        const auto [light, list] = stepsIn({steps, count});
        process(visit.engineOf(sourceLayout->device), tensorOf(source, *sourceLayout), list,
                tensorOf(result, *resultLayout), light, stream);
    });
}

const char* texelview_project(int isMean, int isEncoded, void* source, const Layout* sourceLayout,
                              void* result, const Layout* resultLayout, void* stream) {
    return guarded([&](Visit& visit) {
        project(visit.engineOf(sourceLayout->device), tensorOf(source, *sourceLayout),
                isMean != 0 ? Fold::Mean : Fold::Max, tensorOf(result, *resultLayout),
                isEncoded != 0 ? Light::Encoded : Light::Linear, stream);
    });
}

/// `failures` gets a line "FRAME KEY CAUSE" for each value that Python could not compute.
const char* texelview_compare(const char* const* keys, void* a, const Layout* layoutOfA, void* b,
                              const Layout* layoutOfB, void* mask, const Layout* layoutOfMask,
                              const PairRequest* request, void* stream, double* figures,
                              const char** failures) {
    return guarded([&](Visit& visit) {
        MetricList metrics;
        for (const std::string& key : wordsIn(keys))
            allowMetric(*metrics.emplace_back(&metricNamed(key)));
        const TensorPairOptions options{
            int(request->border),
            std::isnan(request->low) ? std::nullopt : std::optional(Interval{request->low, request->high}),
            layoutOfMask ? std::optional(tensorOf(mask, *layoutOfMask)) : std::nullopt, stream};
        thread_local std::string lines;
        lines.clear();
        for (int frame = 0;
             const Measures& each : measure(visit.engineOf(layoutOfA->device), tensorOf(a, *layoutOfA),
                                            tensorOf(b, *layoutOfB), metrics, options)) {
            figures = writeFigures(each, figures);
            for (const auto& [key, cause] : each.failures)
                lines.append(std::to_string(frame))
                    .append(" ")
                    .append(key)
                    .append(" ")
                    .append(cause)
                    .append("\n");
            ++frame;
        }
        *failures = lines.c_str();
    });
}

/// The program, and then its folders of modules.
const char* texelview_set_python(const char* const* words) {
    return guarded([&](Visit&) {
        setMetricPython({words[0], wordsIn(words + 1)});
        setKernelSettings({.python = words[0]});
    });
}

const char* texelview_release_memory() {
    return guarded([](Visit& visit) { visit.releaseMemory(); });
}

const char* texelview_device_bytes(std::size_t* bytes) {
    return guarded([&](Visit&) { *bytes = Visit::deviceBytes(); });
}
}
// NOLINTEND(readability-identifier-naming)

} // namespace texelview::python
