#include "core/batch/originals.h"

#include "base/messages.h"
#include "core/effects/step_changes.h"

namespace texelview {
namespace {

[[noreturn]] void refuseToLose(const Path& file, const QString& what, const QString& otherWay = {}) {
    refuse(
        QString("%1: replacing it would lose %2; write to another file%3").arg(file.shown(), what, otherWay));
}

bool isInInks(const io::FileInfo& input) {
    return input.isConverted && input.channelNames.contains("K");
}

} // namespace

std::optional<io::Turn> losslessTurn(const io::FileInfo& input, const QString& extension,
                                     const ProcessSettings& settings) {
    const io::WriteOptions& write = settings.write;
    const bool choosesEncoding =
        write.maxBytes || ((write.quality || write.chroma) && !write.prefersCoefficients);
    const bool changesChannels = write.keepsChannels == false && input.channelNames.size() != 3;
    if (input.format != "jpeg" || io::outputFormatFor(extension) != io::outputFormatFor("jpg") ||
        choosesEncoding || changesChannels)
        return {};
    return turnOf(settings.recipe.steps);
}

void checkNoPartIsLost(FileSource& source, const Path& output, const ProcessSettings& settings,
                       const QStringList& leftOut) {
    const auto others = [&](io::ImageReader& reader) { return reader.unreadParts(settings.read); };
    if (const QStringList parts = leftOut + source.withReader(settings.read.stop, others); !parts.isEmpty())
        refuseToLose(output, parts.join(" and "));
}

void checkNoChannelIsLost(const io::FileInfo& input, const Path& output, const ProcessSettings& settings) {
    if (isInInks(input) && !convertsColor(settings.recipe.steps) && settings.write.keepsChannels != false)
        refuseToLose(output, "its CMYK inks", ", or give --convert");
    if (input.pixelFormat.mayBeTransparent() && !io::holdsAlpha(output))
        refuseToLose(output, "its transparency");
    const texel::SampleTraits& held =
        traitsOf(io::storableDepth(output, input.pixelFormat.depth, input.pixelFormat.isData()));
    const texel::SampleTraits& own = traitsOf(input.pixelFormat.depth);
    if (!settings.depth && (held.bytes < own.bytes || (own.isFloat && !held.isFloat)))
        refuseToLose(output, "the range and precision of its values", ", or give --depth");
}

} // namespace texelview
