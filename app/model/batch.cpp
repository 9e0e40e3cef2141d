#include "model/batch.h"

#include "io/messages.h"
#include "io/step_text.h"

#include <texel/error.h>
#include <texel/memory.h>

#include <QDir>
#include <QElapsedTimer>
#include <QThread>

#include <cmath>
#include <condition_variable>
#include <map>
#include <thread>

namespace texelview {

using namespace texel;

namespace {

/// Holds files back while those under way fill a share of the free memory. One may always run.
class MemoryGate {
public:
    [[nodiscard]] std::shared_ptr<void> enter(double bytes) {
        std::unique_lock lock(mutex_);
        freed_.wait(lock, [&] { return inside_ == 0 || used_ + bytes <= budget_; });
        used_ += bytes;
        ++inside_;
        return {nullptr, [this, bytes](void*) {
                    const std::scoped_lock leaving(mutex_);
                    used_ -= bytes;
                    --inside_;
                    freed_.notify_all();
                }};
    }

private:
    double budget_ = double(availableMemory()) / 3;
    double used_ = 0;
    int inside_ = 0;
    std::mutex mutex_;
    std::condition_variable freed_;
};

double peakBytes(const io::FileInfo& info, std::span<const Step> steps) {
    double largest = 0;
    Size size = info.size;
    for (const Step& step : steps)
        largest = std::max(largest, double((size = resultSize(size, {&step, 1})).pixels()));
    return double(info.size.pixels()) * bytesPerPixel(info.depth) + largest * 2 * bytesPerPixel(Depth::F32);
}

template <typename Work>
auto blaming(const QString& path, Work work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        io::refuse(path + ": " + io::messageOf(std::current_exception()));
    }
}

/// Judges the whole batch by its first file; if that cannot be read, its own turn will say so.
CommandEngine engineFor(const std::vector<Conversion>& conversions, const ProcessSettings& settings) {
    try {
        if (settings.backend.kind == BackendKind::Auto && Engine::cudaMayWork()) {
            const io::FileInfo info = io::readInfo(conversions.at(0).input, settings.read);
            const auto& steps = settings.recipe.steps;
            const auto count = double(conversions.size());
            const auto pixels = double(info.size.pixels() + resultSize(info.size, steps).pixels());
            // In a batch, one file's transfers hide behind the others' decoding.
            return {settings.backend, count * estimatedCpuSeconds(info.size, steps),
                    pixels * bytesPerPixel(info.depth)};
        }
    } catch (const std::exception&) {
    }
    return {settings.backend, 0, 0};
}

/// Gives a remark for the user, if there is one.
QString convert(const Conversion& conversion, const ProcessSettings& settings, const CommandEngine& engine,
                MemoryGate& gate) {
    const auto& [input, output] = conversion;
    const auto& steps = settings.recipe.steps;
    const io::FileInfo info = io::readInfo(input, settings.read);
    const Size size = blaming(input, [&] { return resultSize(info.size, steps); });
    io::checkWritable(output, size, settings.write);
    const RunOptions options{
        settings.recipe.light, outputDepth(output, info.depth, settings.depth), {}, settings.read.stop};

    const auto ticket = gate.enter(peakBytes(info, steps));
    io::ImageFile file = io::readImage(input, settings.read);
    engine.require();
    const QString remark = blaming(input, [&] {
        return engine.use({info.size, size}, [&](const Engine& chosen) {
            file.image = chosen.process(file.image, steps, options);
        });
    });
    io::writeImage(output, file.image, file.metadata, settings.write);
    return (partNote(info, settings.read) + ' ' + remark).trimmed();
}

} // namespace

Depth outputDepth(const QString& path, Depth input, std::optional<Depth> wanted) {
    const Depth depth = io::storableDepth(path, wanted.value_or(input));
    if (wanted && depth != *wanted)
        io::refuse(
            QString("%1: this format cannot hold --depth %2").arg(path, io::text(depthNames[int(*wanted)])));
    return depth;
}

QString partNote(const io::FileInfo& info, const io::ReadOptions& options) {
    if (info.layers.size() > 1)
        return QString("Only the layer %1 was read.")
            .arg(options.layer.isEmpty() ? info.layers[0] : options.layer);
    return info.frameCount > 1
               ? QString("Only frame %1 of %2 was read.").arg(options.frame).arg(info.frameCount)
               : QString();
}

QString durationText(double seconds) {
    const int whole = int(std::ceil(seconds));
    return QString("%1:%2").arg(whole / 60).arg(whole % 60, 2, 10, QChar('0'));
}

std::vector<Conversion> conversionsInto(const QString& folder, const QStringList& inputs,
                                        const QString& extension) {
    std::vector<Conversion> conversions;
    std::map<QString, QString> inputOf;
    for (const QString& input : inputs) {
        const QFileInfo file(input);
        const QString output = QDir(folder).filePath(
            extension.isEmpty() ? file.fileName() : file.completeBaseName() + '.' + extension);
        if (const auto [earlier, isNew] = inputOf.emplace(output, input); !isNew)
            io::refuse(QString("%1 and %2 would both be written to %3").arg(earlier->second, input, output));
        conversions.push_back({input, output});
    }
    return conversions;
}

BatchOutcome runBatch(const std::vector<Conversion>& conversions, const ProcessSettings& given,
                      const std::stop_token& stop,
                      const std::function<void(const BatchProgress&)>& progress) {
    ProcessSettings settings = given;
    settings.read.stop = settings.write.stop = stop;
    const CommandEngine engine = engineFor(conversions, settings);
    const int total = int(conversions.size());
    if (total > 1)
        engine.require();

    BatchOutcome outcome;
    std::map<int, QString> failures;
    MemoryGate gate;
    std::mutex mutex;
    std::atomic<int> next = 0;
    QElapsedTimer clock;
    clock.start();
    const auto work = [&] {
        for (int i = next++; i < total && !stop.stop_requested(); i = next++) {
            const bool skips = settings.skipExisting && QFileInfo::exists(conversions[i].output);
            QString failure;
            QString remark;
            try {
                if (!skips)
                    remark = convert(conversions[i], settings, engine, gate);
            } catch (const Cancelled&) {
                return;
            } catch (const std::exception&) {
                failure = io::messageOf(std::current_exception());
            }
            const std::scoped_lock lock(mutex);
            if (!remark.isEmpty())
                outcome.remarks << conversions[i].input + ": " + remark;
            if (failure.isEmpty())
                ++(skips ? outcome.skipped : outcome.written);
            else
                failures[i] = failure;
            BatchProgress state{outcome.written + outcome.skipped + int(failures.size()), total};
            if (outcome.written > 0)
                state.secondsLeft = double(clock.elapsed()) / 1000 / outcome.written * (total - state.done);
            if (progress)
                progress(state);
        }
    };
    {
        std::vector<std::jthread> helpers(std::clamp(total, 1, QThread::idealThreadCount()) - 1);
        for (std::jthread& helper : helpers)
            helper = std::jthread(work);
        work();
    }
    for (const auto& [index, failure] : failures)
        outcome.failures << failure;
    return outcome;
}

} // namespace texelview
