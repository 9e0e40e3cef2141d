#include "core/batch/export.h"

#include "base/messages.h"
#include "core/batch/step_changes.h"
#include "io/color/output_color.h"
#include "io/metadata/geo_tags.h"
#include "io/recipes/step_text.h"
#include "io/support/recast.h"
#include "io/support/samples.h"

#include <texel/statistics.h>
#include <texel/view.h>

namespace texelview {

using namespace texel;

namespace {

bool isFloat(Depth depth) {
    return traitsOf(depth).isFloat;
}

/// The engine rounds colour to integers. All other changes of type are left for afterwards, as its own go
/// through floats and lose NaN.
Depth depthForSteps(const Format& source, Depth output, StepEffects effects) {
    if (!source.isData() && !isFloat(output))
        return output;
    const bool staysAsItIs =
        source.isData() ? effects.keepsValues || output == source.depth : isFloat(source.depth);
    return staysAsItIs ? source.depth : Depth::F32;
}

Interval rangeOf(const Format& format, std::span<const Step> steps, StepEffects effects) {
    constexpr Interval decibels{-120, 0};
    const auto keepsUnits = [](const Step& step) {
        const StepAction action = describe(step.kind).action;
        return !step.enabled || (action != StepAction::Compute && action != StepAction::ConvertColor);
    };
    return effects.lastSpectrum && std::ranges::all_of(steps.subspan(*effects.lastSpectrum + 1), keepsUnits)
               ? decibels
               : typeRange({format.depth});
}

/// `source` is the type that the numbers came from, and `from` the range that integers should hold of them.
Image withOutputType(const Image& result, Depth source, Interval from, Depth output, bool wasAsked,
                     QStringList& remarks) {
    const Interval to = typeRange({output});
    if (!isFloat(output) && (isFloat(source) || from.low < to.low || from.high > to.high)) {
        const double low = isFloat(source) ? 0 : to.low;
        const double scale = (to.high - low) / (from.high - from.low);
        const auto words = [](double number) { return QString::number(number, 'f', 0); };
        remarks << Text::tr("Its numbers were scaled: %1 to %2 became %3 to %4.")
                       .arg(words(from.low), words(from.high), words(low), words(to.high));
        return io::recast(result, output, scale, low - from.low * scale).image;
    }
    const auto [image, isExact] = io::recast(result, output);
    if (!isExact && !wasAsked && result.format().depth == source)
        remarks << Text::tr("Its values were rounded to %1.").arg(io::nameOf(output));
    return image;
}

/// What the steps and the output's type do to the values of a file.
QStringList lossesOfValues(const Frame& file, Depth output, bool wasAsked, StepEffects effects) {
    const Format& format = file.info.pixelFormat;
    QStringList remarks;
    if (file.nonFinitePixels > 0 && !((effects.keepsValues || effects.givesNonFinite) && isFloat(output)))
        remarks << Text::tr("Its NaNs and infinities were not kept (pixels: %1).")
                       .arg(io::countNonFinite(file.pixels()));
    const auto hasChannel = [&](auto isSuch) {
        return std::ranges::any_of(statistics(Engine::cpu(), file.on(Engine::cpu())), isSuch);
    };
    const auto exceedsFloats = [](const ChannelStatistics& each) {
        return std::max(-each.least, each.most) > 1 << 24;
    };
    if (!effects.keepsValues && output == format.depth && traitsOf(output).bytes >= 4 &&
        output != Depth::F32 && (isFloat(output) || hasChannel(exceedsFloats)))
        remarks << Text::tr("Steps work in float32, which keeps about seven digits of its values.");
    if (isFloat(output) || effects.lastSpectrum)
        return remarks;
    const auto leavesRange = [](const ChannelStatistics& each) { return each.least < 0 || each.most > 1; };
    if (isFloat(format.depth) && effects.keepsValues && hasChannel(leavesRange))
        remarks << Text::tr("Its values outside 0 to 1 were clipped.");
    else if (!wasAsked && !format.isData() && traitsOf(output).bytes < traitsOf(format.depth).bytes)
        remarks << Text::tr("Its values were rounded to %1.").arg(io::nameOf(output));
    return remarks;
}

/// Drops from the metadata what the steps have made untrue. `before` is the source's place and size.
QStringList keepWhatIsTrue(io::Metadata& metadata, Rect before, const Image& result, bool keepsType,
                           StepEffects effects) {
    QStringList lost;
    metadata.isBoolean &= effects.keepsValues;
    if (!(effects.keepsValues && keepsType) && io::dropValueTags(metadata))
        lost << Text::tr("the no-data value and GDAL's metadata");
    if (effects.keepsPlaces)
        io::shiftGeoreferencing(metadata, {result.origin().x - before.x, result.origin().y - before.y});
    else if (io::dropGeoreferencing(metadata))
        lost << Text::tr("georeferencing");
    // A picture that fills its display window still does after a crop.
    const bool hasOwnWindow = metadata.displayWindow.value_or(before) != before;
    if (!effects.keepsPlaces || (!hasOwnWindow && result.size() != before.size()))
        metadata.displayWindow.reset();
    if (hasOwnWindow && !metadata.displayWindow)
        lost << Text::tr("the data and display windows");
    const bool keepsShape =
        effects.keepsPlaces ||
        std::abs(double(result.width()) * before.height / before.width - result.height()) <= 1;
    if (!keepsShape && metadata.pixelAspect != 1) {
        metadata.pixelAspect = 1;
        lost << Text::tr("the pixel aspect");
    }
    if (auto& dots = metadata.dotsPerInch; !keepsShape && dots && dots->width() != dots->height()) {
        dots.reset();
        lost << Text::tr("the resolution");
    }
    return lost.isEmpty() ? lost
                          : QStringList{Text::tr("Dropped, as no longer true: %1.").arg(lost.join("; "))};
}

} // namespace

PreparedResult prepareResult(Frame file, const Path& output, const ProcessSettings& settings,
                             const Processor& process) {
    const Rect place = file.info.windows.data;
    const StepEffects effects = effectsOf(place.size(), settings.recipe.steps);
    const Format source = effects.lastSpectrum
                              ? resultFormat(place.size(), file.info.pixelFormat, settings.recipe.steps)
                              : file.info.pixelFormat;
    // Halves are read as floats, and go back to halves if they are still the same.
    const bool wasHalf = file.info.sampleDepth == Depth::F16 && !file.info.isConverted && effects.keepsValues;
    const Depth depth =
        outputDepth(output, wasHalf ? Depth::F16 : source.depth, settings.depth, source.isData());
    QStringList remarks = lossesOfValues(file, depth, settings.depth.has_value(), effects);

    // Integers cannot hold light under an alpha of 0, so it meets the background first.
    const bool hasBareLight = source.premultiplied && !isFloat(depth) && io::hasBareLight(file.pixels());
    const bool flattens = hasBareLight && !io::holdsAlpha(output);
    if (hasBareLight)
        remarks
            << (flattens
                    ? Text::tr("Its light was added to the background.")
                    : Text::tr(
                          "Light under an alpha of 0 is lost, as the output's colour is not premultiplied."));
    Image result = process(file, {.light = settings.recipe.light,
                                  .depth = flattens ? Depth::F32 : depthForSteps(source, depth, effects),
                                  .stop = settings.read.stop,
                                  .asRgba = flattens});
    if (settings.write.finishRows && (flattens || result.format().depth != depth))
        settings.write.finishRows(result.height());
    if (flattens)
        result = Engine::cpu().process(io::Flattener(result, settings.write.background).whole(), {},
                                       {.depth = depth});
    else if (result.format().depth != depth)
        result = withOutputType(result, source.depth, rangeOf(source, settings.recipe.steps, effects), depth,
                                settings.depth.has_value(), remarks);

    io::Changes& changes = file.metadata.changes;
    changes.geometry = std::max(changes.geometry, geometryOf(place.size(), settings.recipe.steps));
    changes.scale = {double(result.width()) / place.width, double(result.height()) / place.height};
    changes.hasOtherColorSpace |= result.format().space != source.space;
    remarks << keepWhatIsTrue(file.metadata, place, result,
                              depth == source.depth || depth == file.info.sampleDepth, effects);
    return {std::move(result), std::move(file.metadata), remarks};
}

io::WriteOptions writeOptionsOf(const ProcessSettings& settings) {
    io::WriteOptions options = settings.write;
    options.tagsSrgb |= convertsColor(settings.recipe.steps);
    return options;
}

io::WriteReport writeResult(const PreparedResult& result, const Path& output,
                            const ProcessSettings& settings) {
    io::WriteReport report;
    withHostMemory(io::encoderBytes(output, result.image.size()), settings.read.stop, [&] {
        report = io::writeImage(output, result.image, result.metadata, writeOptionsOf(settings));
    });
    return {result.remarks + report.remarks, report.withheld};
}

QStringList remarksOf(const io::WriteReport& report) {
    QStringList remarks = report.remarks;
    if (!report.withheld.isEmpty())
        remarks << Text::tr("Metadata that was left out: %1.").arg(report.withheld.join("; "));
    return remarks;
}

Processor processorOn(const Engine& engine, const std::vector<Step>& steps) {
    return [=](const Frame& source, const RunOptions& options) {
        try {
            return engine.download(engine.run(source.on(engine), steps, options));
        } catch (const DeviceError&) {
            return Engine::cpu().process(source.pixels(), steps, options);
        }
    };
}

} // namespace texelview
