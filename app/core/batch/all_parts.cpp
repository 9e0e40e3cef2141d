#include "core/batch/all_parts.h"
#include "core/stacks/projection.h"

#include "base/messages.h"
#include "io/support/failure.h"

#include <QRegularExpression>
#include <map>
#include <ranges>

namespace texelview {

using namespace texel;

namespace {

io::ReadOptions readingAt(const ProcessSettings& settings, int frame, const QString& layer = {}) {
    io::ReadOptions options = settings.read;
    options.frame = frame;
    options.layer = layer;
    return options;
}

bool framesAreAlike(Source& source, const ProcessSettings& settings, int count) {
    const auto kindOf = [&](int frame) {
        const io::FileInfo info = source.describe(readingAt(settings, frame));
        const Format& format = info.pixelFormat;
        return std::tuple(info.size, format.depth, format.channels, format.isGrey, format.meaning,
                          info.layers);
    };
    const auto first = kindOf(1);
    for (int frame = 2; frame <= count; ++frame)
        if (kindOf(frame) != first)
            return false;
    return true;
}

bool mixes(const Step& step, const io::FileInfo& labels) {
    const StepAction action = describe(step.kind).action;
    return action == StepAction::Compute ||
           (action == StepAction::Smooth && !onlySelects(labels.size, labels.pixelFormat, {&step, 1}));
}

/// The frames of that layer; or if it is empty, all their layers too.
void addParts(Conversion& conversion, Source& source, const ProcessSettings& settings, const QString& chosen,
              bool namesIt) {
    const int count = source.describe(readingAt(settings, settings.read.frame, chosen)).frameCount;
    const bool keepsFrames = count > 1 && !settings.choosesFrame;
    const int digits = std::max(int(QString::number(count).size()), 4);
    for (int frame = settings.read.frame; frame <= (keepsFrames ? count : settings.read.frame); ++frame) {
        const QStringList layers =
            chosen.isEmpty() ? source.describe(readingAt(settings, frame)).layers : QStringList();
        for (const QString& layer : layers.size() > 1 ? layers : QStringList{chosen}) {
            // A layer's name may hold anything.
            const QString words =
                (layers.size() > 1 || namesIt ? '.' + QString(layer.toUtf8().toPercentEncoding()) : "") +
                (keepsFrames ? QString(".%1").arg(frame, digits, 10, QChar('0')) : "");
            conversion.parts.emplace_back(
                io::Part::of(settings.read).at(frame, layer),
                conversion.output.withoutExtension().followedBy(words + '.' + conversion.output.extension()));
        }
    }
}

/// Takes parts of one file through the steps. Its frames share a range, and so do its bands.
class PartRunner {
public:
    PartRunner(Source& source, const Path& input, const ProcessSettings& settings,
               const CommandEngine& engine, std::vector<io::Part> all)
        : source_(source), input_(input), settings_(settings), engine_(engine), all_(std::move(all)),
          first_(source.describe(all_.front().reading(settings.read.stop))),
          // An animation's alpha may only show in its later frames.
          needsAlpha_(
              first_.layers.size() < 2 && !io::partsHeld(first_.format, first_).unlikeFrames &&
              source.describe(all_.back().reading(settings.read.stop)).pixelFormat.mayBeTransparent()) {}

    io::Picture operator()(const io::Part& part, const Path& output) {
        Frame frame = read(part);
        const ProcessSettings own = settingsFor(frame);
        const auto shared = [this, group = groupOf(part)] { return censusOf(group); };
        PreparedResult result = io::namingFile(
            input_, [&] { return prepareResult(std::move(frame), output, own, processorFor(own), shared); });
        remarks_ << result.remarks;
        return {std::move(result.image), std::move(result.metadata)};
    }

    /// Sentences that differ only in their count become one.
    QStringList remarks() const {
        static const QRegularExpression counted(R"(^(.*: )(\d+)(\)?\.)$)");
        QStringList all;
        std::map<std::pair<QString, QString>, qint64> counts;
        for (const QString& remark : remarks_)
            if (const auto match = counted.match(remark); match.hasMatch())
                counts[{match.captured(1), match.captured(3)}] += match.captured(2).toLongLong();
            else if (!all.contains(remark))
                all << remark;
        for (const auto& [words, count] : counts)
            all << words.first + QString::number(count) + words.second;
        return all;
    }

    /// Before the parts are gone through once more.
    void forgetRemarks() { remarks_.clear(); }

private:
    Frame read(const io::Part& part) {
        io::ReadOptions options = part.reading(settings_.read.stop);
        options.walksLayers = !part.layer.isEmpty();
        Frame frame = source_.read(options);
        remarks_ << frame.info.remarks;
        if (Format format = frame.onHost.format(); needsAlpha_ && format.channels == 4 && !format.isData()) {
            format.hasAlpha = true;
            frame.onHost = frame.onHost.withFormat(frame.info.pixelFormat = format);
        }
        return frame;
    }

    ProcessSettings settingsFor(const Frame& frame) {
        ProcessSettings own = settings_;
        const io::ReadOptions& chosen = settings_.read;
        const bool isBesidePicture = frame.info.layers.size() > 1 && chosen.layer.isEmpty() &&
                                     frame.info.pixelFormat.isData() && !first_.pixelFormat.isData();
        if ((settings_.choosesFrame && frame.part.frame != chosen.frame) ||
            (!chosen.layer.isEmpty() && frame.part.layer != chosen.layer)) {
            own.recipe = {};
            own.range.reset();
        } else if (isBesidePicture && io::withoutColorSteps(own.recipe) != own.recipe) {
            own.recipe = io::withoutColorSteps(own.recipe);
            remarks_ << Text::tr(
                "Tone and colour steps left its layers of data as they were; --layer chooses one.");
        }
        if (isBesidePicture && frame.info.pixelFormat.isLabels() && !frame.info.layersAreBands) {
            // No float would tell all identifiers apart, and the mean of two is a third.
            own.depth.reset();
            for (Step& step : own.recipe.steps)
                step.filter.reset();
            if (std::erase_if(own.recipe.steps,
                              [&](const Step& step) { return step.enabled && mixes(step, frame.info); }) > 0)
                remarks_ << Text::tr("Steps that mix pixels left its layers of identifiers as they were.");
        }
        own.recipe = io::withImagesLike(own.recipe, frame.part);
        return own;
    }

    Processor processorFor(const ProcessSettings& own) {
        return [this, &steps = own.recipe.steps](const Frame& frame, const RunOptions& options) {
            Image result;
            const Size size = frame.info.size;
            remarks_ << engine_.use({size, resultSize(size, steps)}, [&](const Engine& chosen) {
                result = chosen.process(frame.onHost, steps, options);
            });
            return result;
        };
    }

    QString groupOf(const io::Part& part) const { return first_.layersAreBands ? QString() : part.layer; }

    ValueCensus censusOf(const QString& group) {
        const auto [known, isNew] = censuses_.try_emplace(group);
        const QStringList before = remarks_;
        for (const io::Part& part : isNew ? all_ : std::vector<io::Part>()) {
            if (groupOf(part) != group)
                continue;
            Frame frame = read(part);
            const ProcessSettings own = settingsFor(frame);
            if (Image result = processorFor(own)(frame, {.light = own.recipe.light, .stop = own.read.stop});
                result.format().isData())
                known->second.add(
                    {Engine::cpu(), Engine::cpu().upload(std::move(result).frozen()), own.read.stop});
        }
        remarks_ = before;
        return known->second;
    }

    Source& source_;
    const Path& input_;
    const ProcessSettings& settings_;
    const CommandEngine& engine_;
    const std::vector<io::Part> all_;
    const io::FileInfo first_;
    const bool needsAlpha_;
    std::map<QString, ValueCensus> censuses_;
    QStringList remarks_;
};

} // namespace

Contents contentsFor(Source& source, const Path& output, const ProcessSettings& settings) {
    const io::FileInfo chosen = source.describe(settings.read);
    const io::PartsHeld held = io::partsHeld(output.extension(), chosen);
    const bool keepsAll = settings.write.replacesInput;
    const int count = chosen.frameCount;
    const bool keepsFrames =
        count > 1 && held.frames && (keepsAll || !settings.choosesFrame) &&
        (held.unlikeFrames || chosen.layersAreApart || framesAreAlike(source, settings, count));
    Contents contents;
    if (count > 1 && !keepsFrames)
        contents.leftOut << Text::tr("%1 of its %2 frames").arg(count - 1).arg(count);
    for (int frame = keepsFrames ? 1 : settings.read.frame;
         frame <= (keepsFrames ? count : settings.read.frame); ++frame) {
        const io::FileInfo info = !chosen.layersAreApart && (keepsFrames || chosen.layers.size() > 1)
                                      ? source.describe(readingAt(settings, frame))
                                      : chosen;
        const bool keepsLayers = info.layers.size() > 1 && io::partsHeld(output.extension(), info).layers &&
                                 (keepsAll || settings.read.layer.isEmpty());
        contents.frames.emplace_back(frame, keepsLayers ? info.layers : QStringList{settings.read.layer});
        if (info.layers.size() > 1 && !keepsLayers)
            contents.leftOut << (info.layersAreBands ? Text::tr("its bands other than %1")
                                                     : Text::tr("its layers other than %1"))
                                    .arg(settings.read.layer.isEmpty() ? info.layer : settings.read.layer);
    }
    contents.leftOut.removeDuplicates();
    return contents;
}

io::WriteReport writeContents(Source& source, const Contents& contents, const Conversion& conversion,
                              const ProcessSettings& settings, const CommandEngine& engine) {
    std::vector<io::Part> all;
    for (const auto& [frame, layers] : contents.frames)
        for (const QString& layer : layers)
            all.push_back(io::Part::of(settings.read).at(frame, layer));
    PartRunner runner(source, conversion.input, settings, engine, all);
    std::exception_ptr failure;
    const auto page = [&](int index) {
        if (index == 0)
            runner.forgetRemarks();
        std::vector<io::Picture> pictures;
        try {
            for (const QString& layer : contents.frames[index].second)
                pictures.push_back(runner(all[0].at(contents.frames[index].first, layer), conversion.output));
        } catch (const Error&) {
            // It names the input, and the writer would put the output before that.
            failure = std::current_exception();
            throw;
        }
        return pictures;
    };
    try {
        io::WriteReport report =
            io::writePages(conversion.output, {int(contents.frames.size()), page}, writeOptionsOf(settings));
        report.remarks = runner.remarks() + report.remarks;
        if (!contents.leftOut.isEmpty())
            report.remarks.prepend(Text::tr("Not written: %1.").arg(contents.leftOut.join("; ")));
        return report;
    } catch (const Error&) {
        std::rethrow_exception(failure ? failure : std::current_exception());
    }
}

io::WriteReport writeEachPart(Source& source, const Conversion& conversion, const ProcessSettings& settings,
                              const CommandEngine& engine) {
    const auto parts = conversion.parts | std::views::keys;
    PartRunner runner(source, conversion.input, settings, engine, {parts.begin(), parts.end()});
    io::WriteReport all;
    for (const auto& each : conversion.parts) {
        settings.writeUnlessSkipped(each.second, [&] {
            const auto [image, metadata] = runner(each.first, each.second);
            const io::WriteReport own =
                io::writeImage(each.second, image, metadata, writeOptionsOf(settings));
            all.remarks << own.remarks;
            all.withheld << own.withheld;
        });
    }
    all.remarks.removeDuplicates();
    all.remarks = runner.remarks() + all.remarks;
    return all;
}

Conversion splitIntoParts(Conversion conversion, const ProcessSettings& settings) {
    try {
        const auto source = projectedSource(std::make_shared<FileSource>(conversion.input), settings.recipe);
        const io::FileInfo first = source->describe(settings.read);
        const bool takesEachArray = first.layersAreApart && settings.read.layer.isEmpty();
        for (const QString& array : takesEachArray ? first.layers : QStringList{settings.read.layer})
            addParts(conversion, *source, settings, array, takesEachArray);
    } catch (const Error&) {
        // Reported in its turn.
        conversion.parts.clear();
    }
    if (conversion.parts.size() < 2)
        return {conversion.input, conversion.output};
    conversion.output = conversion.parts.back().second;
    return conversion;
}

} // namespace texelview
