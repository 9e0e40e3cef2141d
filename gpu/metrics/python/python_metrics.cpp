#include "metrics/definition.h"
#include "metrics/python/python_function.h"

#include <algorithm>
#include <deque>

namespace texel {

using namespace detail;

namespace {

class PythonFunctions {
public:
    static PythonFunctions& all() {
        // Never destroyed, as a thread may be waiting for a helper at exit. Helpers end with their sockets.
        static auto* const instance = new PythonFunctions;
        return *instance;
    }

    PythonFunction& named(std::string_view key) {
        const std::scoped_lock lock(mutex_);
        const auto found =
            std::ranges::find(functions_, key, [](const auto& each) { return each.info().key; });
        if (found != functions_.end())
            return *found;
        return functions_.emplace_back(
            std::string(key),
            MetricInfo{.help = "Computed by this function in Python", .digits = 6, .whenIdentical = INFINITY},
            false);
    }

    MetricList infos() {
        const std::scoped_lock lock(mutex_);
        MetricList list;
        for (const PythonFunction& function : functions_)
            list.push_back(&function.info());
        return list;
    }

    MetricPython python() {
        const std::scoped_lock lock(mutex_);
        return python_;
    }

    void setPython(MetricPython python) {
        const std::scoped_lock lock(mutex_);
        python_ = std::move(python);
    }

private:
    PythonFunctions() {
        const auto learned = [&](const char* key, const char* label, const char* help, int leastSide) {
            functions_.emplace_back(
                key,
                MetricInfo{
                    .label = label, .help = help, .notation = Notation::Decimals, .leastSide = leastSide},
                true);
        };
        learned("lpips", "LPIPS", "Learned perceptual distance with AlexNet, by Python's lpips package", 31);
        learned("lpips_vgg", "LPIPS (VGG)",
                "Learned perceptual distance with VGG-16, by Python's lpips package", 16);
        learned("dists", "DISTS",
                "Learned distance of structure and texture, by Python's DISTS-pytorch package", 16);
    }

    std::mutex mutex_;
    /// None ever moves or goes.
    std::deque<PythonFunction> functions_;
    MetricPython python_;
};

bool isDottedName(std::string_view name) {
    const auto belongs = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '.' || c > 127;
    };
    return !name.empty() && name.size() <= 200 && name[0] != '.' && std::ranges::all_of(name, belongs);
}

} // namespace

MetricList detail::pythonMetrics() {
    return PythonFunctions::all().infos();
}

const MetricInfo* detail::functionMetric(std::string_view key) {
    const std::size_t colon = key.find(':');
    const bool hasForm = colon != std::string_view::npos && isDottedName(key.substr(0, colon)) &&
                         isDottedName(key.substr(colon + 1));
    return hasForm ? &PythonFunctions::all().named(key).info() : nullptr;
}

double detail::measureInPython(const MetricInfo& metric, Surveyor& pair) {
    return PythonFunctions::all().named(metric.key).measure(pair, PythonFunctions::all().python());
}

void setMetricPython(MetricPython python) {
    PythonFunctions::all().setPython(std::move(python));
}

void allowMetric(const MetricInfo& metric) {
    if (metric.isInPython)
        PythonFunctions::all().named(metric.key).allow();
}

void endMetricHelpers() {
    for (const MetricInfo* metric : pythonMetrics())
        PythonFunctions::all().named(metric->key).endHelper();
}

} // namespace texel
