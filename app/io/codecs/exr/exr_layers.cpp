#include "io/codecs/exr/exr_layers.h"

#include <QRegularExpression>
#include <QSet>

#include <ImfChannelList.h>
#include <ImfHeader.h>

#include <algorithm>
#include <map>

namespace texelview::io {
namespace {

/// The layer that a group of channels makes up, and one more for each channel that is left over.
std::vector<ExrLayer> layersOfGroup(const ExrLayer& group, QStringList names) {
    const auto take = [&](std::initializer_list<const char*> spellings) {
        for (const char* spelling : spellings)
            for (qsizetype i = 0; i < names.size(); ++i)
                if (names[i].compare(spelling, Qt::CaseInsensitive) == 0)
                    return names.takeAt(i);
        return QString();
    };
    ExrLayer main = group;
    auto& channels = main.channels;
    channels = {take({"R", "red"}), take({"G", "green"}), take({"B", "blue"})};
    const auto colorless = [&] {
        return channels[0].isEmpty() && channels[1].isEmpty() && channels[2].isEmpty();
    };
    if (colorless() && names.size() > 1)
        channels[3] = take({"A", "alpha"});
    if (!colorless()) {
        channels[3] = take({"A", "alpha"});
    } else if (names.contains("Y") && !names.contains("X")) {
        main.isLuminanceChroma = names.removeAll("RY") + names.removeAll("BY") > 0;
        main.isGray = !main.isLuminanceChroma;
        channels[0] = take({"Y"});
    } else {
        // Vectors and other data, in the order of their names, but that W comes last.
        main.isGray = names.size() == 1;
        if (names.contains("X") && names.removeOne("W"))
            names += "W";
        for (int c = 0; c < 3 && !names.isEmpty(); ++c)
            channels[c] = names.takeFirst();
    }
    if (main.name.isEmpty())
        main.name = channels[0] + channels[1] + channels[2] + channels[3];
    std::vector layers{main};
    for (const auto& name : names)
        layers.push_back({group.name.isEmpty() ? name : group.name + '.' + name,
                          group.part,
                          group.prefix,
                          {name},
                          true,
                          false,
                          group.holdsIntegers});
    return layers;
}

} // namespace

bool formOneLayer(const QStringList& channels) {
    QStringList asStored = channels;
    asStored.sort();
    const auto read = layersOfGroup({}, asStored).front().channels;
    QStringList found(read.begin(), read.end());
    found.removeAll(QString());
    return found == channels;
}

bool ExrLayer::isColor() const {
    static const QRegularExpression colorChannel("^(r|g|b|y|red|green|blue|)$",
                                                 QRegularExpression::CaseInsensitiveOption);
    // Renderers also keep these in channels called R, G and B.
    static const QRegularExpression otherPass(
        R"((^|[._ ])(n|nn|p|z|uv|id|mist)$|normal|position|depth|vector|motion|velocity|crypto|index|disparity)",
        QRegularExpression::CaseInsensitiveOption);
    return !holdsIntegers && !otherPass.match(name).hasMatch() &&
           std::all_of(channels.begin(), channels.begin() + 3,
                       [](const QString& channel) { return colorChannel.match(channel).hasMatch(); });
}

std::vector<ExrLayer> layersOf(const Imf::MultiPartInputFile& file) {
    std::vector<ExrLayer> layers;
    for (int part = 0; part < file.parts(); ++part) {
        const auto& header = file.header(part);
        // Integers cannot share an image with floats.
        std::map<std::pair<QString, bool>, QStringList> groups;
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
            const QString name = channel.name();
            groups[{name.left(name.lastIndexOf('.') + 1), channel.channel().type == Imf::UINT}] +=
                name.section('.', -1);
        }
        const QString partName = file.parts() > 1 && header.hasName() ? header.name().c_str() : "";
        for (const auto& [key, names] : groups) {
            const auto& [prefix, holdsIntegers] = key;
            const QString name =
                partName.isEmpty() || prefix.startsWith(partName + '.') ? prefix : partName + '.' + prefix;
            std::ranges::copy(layersOfGroup({.name = name.left(name.size() - 1),
                                             .part = part,
                                             .prefix = prefix,
                                             .holdsIntegers = holdsIntegers},
                                            names),
                              std::back_inserter(layers));
        }
    }
    // The picture comes before the passes that a renderer keeps beside it.
    auto picture = std::ranges::find_if(layers, [](const ExrLayer& layer) {
        return (layer.prefix.isEmpty() && QString("RY").contains(layer.channels[0])) ||
               layer.name.endsWith("Combined");
    });
    if (picture == layers.end())
        picture =
            std::ranges::find_if(layers, [](const ExrLayer& layer) { return layer.channels[0] == "R"; });
    if (picture != layers.end())
        std::rotate(layers.begin(), picture, picture + 1);
    // A layer is chosen by its name, so one with another's could never be read.
    QSet<QString> taken;
    for (ExrLayer& layer : layers) {
        while (taken.contains(layer.name))
            layer.name += '+';
        taken << layer.name;
    }
    return layers;
}

} // namespace texelview::io
