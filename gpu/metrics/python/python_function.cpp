#include "metrics/python/python_function.h"
#include "base/users_python.h"
#include "helper_script.h"
#include <system_error>

#include "base/build.h"
#include "metrics/python/planes.h"
#include "runtime/host/survey_job.h"
#include "texel/shared_buffer.h"

#include <charconv>

namespace texel::detail {
namespace {

/// Writes A's planes and then B's to the engine's kind of memory.
class PlanesSurvey : public PixelSurvey {
public:
    PlanesSurvey(int lanes, float* planes) : lanes_(lanes), planes_(planes) {}

    Totals onHost(const host::SurveyJob& job) const override {
        const host::RowPair rows = rowsOf(job);
        const Size size = rows.size;
        host::forEachTile({0, 0, 2, size.height}, {1, 16}, job.stop, [&](Rect part) {
            const host::Scratch pixels(size.width);
            for (int y = part.y; y < part.bottom(); ++y) {
                rows.read(part.x, 0, y, size.width, pixels.data());
                for (int lane = 0; lane < lanes_; ++lane)
                    std::transform(pixels.data(), pixels.data() + size.width,
                                   planes_ + (part.x * lanes_ + lane) * size.pixels() +
                                       std::ptrdiff_t(y) * size.width,
                                   [lane](math::Rgba p) { return math::channelOfLanes(p, lane, 4, true); });
            }
        });
        return {};
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            planesOnCuda(job, lanes_, planes_);
        return {};
    }

private:
    int lanes_;
    float* planes_;
};

double patienceSeconds(double usual) {
    const char* given = std::getenv("TEXELVIEW_METRIC_SECONDS");
    const double seconds = given ? std::strtod(given, nullptr) : 0;
    return seconds > 0 ? std::min(seconds, 1e6) : usual;
}

} // namespace

PythonFunction::PythonFunction(std::string key, MetricInfo description, bool isLearned)
    : key_(std::move(key)), info_(std::move(description)), isLearned_(isLearned), isAllowed_(isLearned) {
    info_.key = key_;
    info_.label = info_.label.empty() ? info_.key : info_.label;
    info_.pooling = Pooling::Mean;
    info_.isInPython = true;
}

double PythonFunction::measure(Surveyor& pair, const MetricPython& python) {
    const std::stop_token& stop = pair.options().stop;
    if (!isAllowed_)
        throw MetricError("only a file names this function; to run it, add --metrics " + key_);
    if (pair.engine().needsTiles(pair.size()))
        throw MetricError("the images are larger than this GPU's arrays");
    std::unique_lock lock(turn_, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(50)))
        if (stop.stop_requested())
            throw Cancelled();
    if (Clock::now() < retryAt_)
        throw MetricError(lastingFailure_);
    try {
        prepare(python, stop);
        ask(pair);
        const auto [kind, text] = answer(stop);
        double value = 0;
        if (kind != "value" ||
            std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc())
            throw MetricError(text);
        return value;
    } catch (const ChildProcess::TimedOut&) {
        const auto waited = std::chrono::round<std::chrono::seconds>(deadline_ - askedAt_);
        giveUpForNow("it gave no answer in " + std::to_string(waited.count()) +
                     " s; TEXELVIEW_METRIC_SECONDS allows more");
    } catch (const ChildProcess::Ended& end) {
        if (!isReady_)
            giveUpForNow("its Python " + end.how);
        reset();
        throw MetricError("its Python " + end.how);
    } catch (const MetricError& error) {
        if (!isReady_)
            giveUpForNow(error.what());
        if (owesAnswer_)
            reset();
        throw;
    }
}

void PythonFunction::prepare(const MetricPython& python, const std::stop_token& stop) {
    if (!helper_ || !helper_->isOurs()) {
        reset();
        // A network's first use downloads it.
        expectAnswer(isLearned_ ? 900 : 60);
        const std::string program = programOf(python);
        std::vector<std::string> words{program, "-c", helperScript, key_};
        words.insert(words.end(), python.folders.begin(), python.folders.end());
        try {
            helper_.emplace(words);
        } catch (const std::system_error& error) {
            throw MetricError(program + " cannot be started: " + error.code().message() +
                              "; TEXELVIEW_PYTHON names the Python to use");
        }
    }
    if (!owesAnswer_)
        return;
    const auto [kind, text] = answer(stop);
    if (isReady_)
        return;
    if (kind != "ready")
        throw MetricError(text);
    isReady_ = true;
    if (text == "higher" && info_.better != Better::Higher)
        info_.better = Better::Higher;
}

void PythonFunction::ask(Surveyor& pair) {
    const Size size = pair.size();
    const bool isGrey = !pair.holdsData() && pair.srgbLanes() == 3 && pair.ownLanes(false) == 1;
    const int lanes = isGrey ? 1 : pair.srgbLanes();
    const std::size_t count = std::size_t(2 * size.pixels()) * lanes;
    std::string request = std::to_string(lanes) + ' ' + std::to_string(size.height) + ' ' +
                          std::to_string(size.width) + (pair.holdsData() ? " data" : " picture");
    std::vector<float> onHost;
    if (pair.engine().isCuda()) {
        const SharedBuffer buffer = makeSharedBuffer(pair.engine(), count * sizeof(float));
        pair.totals(PlanesSurvey(lanes, static_cast<float*>(buffer.memory.get())), Reading::Encoded);
        lentPixels_ = buffer.memory;
        request += ' ' + std::to_string(buffer.device);
        for (const char byte : buffer.handle)
            request += ' ' + std::to_string(std::uint8_t(byte));
    } else {
        onHost.resize(count);
        pair.totals(PlanesSurvey(lanes, onHost.data()), Reading::Encoded);
    }
    request += '\n';
    constexpr double secondsPerPixel = 6e-5;
    expectAnswer(30 + secondsPerPixel * double(size.pixels()));
    helper_.value().send(std::as_bytes(std::span(request)), deadline_);
    helper_.value().send(std::as_bytes(std::span(onHost)), deadline_);
}

void PythonFunction::expectAnswer(double seconds) {
    owesAnswer_ = true;
    askedAt_ = Clock::now();
    deadline_ = askedAt_ + std::chrono::milliseconds(std::llround(1000 * patienceSeconds(seconds)));
}

std::pair<std::string, std::string> PythonFunction::answer(const std::stop_token& stop) {
    const std::string line = helper_.value().readLine(deadline_, stop);
    owesAnswer_ = false;
    lentPixels_.reset();
    const std::size_t space = line.find(' ');
    return {line.substr(0, space), line.substr(space + 1)};
}

/// So that many pairs do not each wait for the same failure, and yet a package that is installed meanwhile is
/// found.
void PythonFunction::giveUpForNow(const std::string& cause) {
    lastingFailure_ = cause;
    retryAt_ = Clock::now() + 10 * (std::min(Clock::now(), deadline_) - askedAt_);
    reset();
    throw MetricError(cause);
}

void PythonFunction::reset() {
    helper_.reset();
    lentPixels_.reset();
    isReady_ = owesAnswer_ = false;
}

void PythonFunction::endHelper() {
    const std::scoped_lock lock(turn_);
    reset();
    retryAt_ = {};
}

} // namespace texel::detail
