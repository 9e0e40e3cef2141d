#include "base/messages.h"
#include "core/live/intake.h"
#include "core/live/sessions.h"
#include "io/live/tev_message.h"
#include <QMap>
#include <QRegularExpression>
#include <QSet>

namespace texelview {

using namespace texel;
using io::TevMessage;

namespace {

/// Stands for the channels that have no prefix, where others do.
const std::string mainLayer = "(main)";

/// Channels are named "layer.channel". A layer's R, G, B and A, or its Y, are linear colour multiplied by
/// alpha. The rest is data, four channels at a time.
std::vector<Format> layersOf(const std::vector<TevMessage::Channel>& channels) {
    QStringList prefixes;
    QMap<QString, QStringList> names;
    for (const TevMessage::Channel& channel : channels) {
        const QString prefix = channel.name.section('.', 0, -2);
        if (!names.contains(prefix))
            prefixes.insert(prefix.isEmpty() ? 0 : prefixes.size(), prefix);
        if (names[prefix].contains(channel.name) || channel.name.isEmpty())
            refuse("each channel needs a name of its own");
        names[prefix] << channel.name;
    }
    std::vector<Format> layers;
    for (const QString& prefix : prefixes) {
        QStringList& left = names[prefix];
        const auto take = [&](const QString& letters) {
            QStringList found;
            for (const QChar letter : letters)
                if (const auto at = std::ranges::find_if(
                        left, [&](const QString& name) { return name.section('.', -1).toUpper() == letter; });
                    at != left.end())
                    found << *at;
            return found.size() == letters.size() ? found : QStringList();
        };
        for (bool isFirst = true; !left.isEmpty(); isFirst = false) {
            QStringList own;
            for (const char* letters : {"RGBA", "RGB", "YA"})
                own = own.isEmpty() ? take(letters) : own;
            const bool isColor = !own.isEmpty() || (left.size() == 1 && !take("Y").isEmpty());
            own = own.isEmpty() ? left.mid(0, 4) : own;
            const bool hasAlpha = isColor && own.size() % 2 == 0;
            Format& format =
                layers.emplace_back(Format{.depth = Depth::F32,
                                           .hasAlpha = hasAlpha,
                                           .premultiplied = hasAlpha,
                                           .channels = int(own.size()),
                                           .meaning = isColor ? SampleMeaning::Color : SampleMeaning::Data});
            format.layer = readable(!isFirst           ? own.join(',')
                                    : prefix.isEmpty() ? QString::fromStdString(mainLayer)
                                                       : prefix)
                               .toStdString();
            for (int c = 0; c < format.channels; ++c) {
                format.channelNames[c] = readable(own[c].section('.', -1)).toStdString();
                left.removeOne(own[c]);
            }
        }
    }
    return layers;
}

/// The lane that holds a channel; empty if it is another layer's.
std::optional<int> laneOf(const QString& channel, const Format& format) {
    const QString name = readable(channel);
    const QString prefix = name.section('.', 0, -2);
    const QString layer = QString::fromStdString(format.layer);
    const bool isItsLayer = prefix.isEmpty() ? layer.isEmpty() || format.layer == mainLayer : layer == prefix;
    const auto lane = std::ranges::find(format.channelNames, name.section('.', -1).toStdString()) -
                      format.channelNames.begin();
    return lane < format.channels && (isItsLayer || layer.split(',').contains(name))
               ? std::optional<int>(lane)
               : std::nullopt;
}

void create(const TevMessage& message, LiveStore& store) {
    const Size size = message.region.size();
    std::vector<Format> layers = layersOf(message.channels);
    if (layers.size() == 1 && layers[0].layer == mainLayer)
        layers[0].layer.clear();
    store.show(liveName(message.name), size.pixels() * message.channels.size() * sizeof(float),
               store.engine(), [&](LiveContents& contents) {
                   std::vector<Surface> parts;
                   for (const Format& format : layers) {
                       Image zeros(size, format);
                       std::memset(zeros.row(0), 0, zeros.bytes());
                       parts.push_back(contents.engine.upload(std::move(zeros).frozen()));
                   }
                   contents = {contents.engine, parts};
               });
}

void updateLayer(const TevMessage& message, const Engine& engine, Surface& layer) {
    const Format format = layer.format();
    std::array<const TevMessage::Channel*, 4> sent{};
    for (const TevMessage::Channel& channel : message.channels)
        if (const auto lane = laneOf(channel.name, format))
            sent.at(*lane) = &channel;
    const auto count = 4 - std::ranges::count(sent, nullptr);
    if (count == 0)
        return;
    const Rect region = message.region;
    Image patch = count == format.channels ? Image(region.size(), format) : engine.download(layer, region);
    for (int y = 0; y < region.height; ++y) {
        auto* row = patch.row<float>(y);
        for (int lane = 0; lane < format.channels; ++lane)
            for (int x = 0; sent[lane] && x < region.width; ++x)
                row[x * format.channels + lane] =
                    message.value(*sent[lane], std::int64_t{y} * region.width + x);
    }
    layer = engine.update(std::move(layer), std::move(patch).frozen(), {region.x, region.y});
}

/// As in tev, the channels that the image has are updated even so.
void update(const TevMessage& message, LiveStore& store) {
    QStringList unknown;
    store.update(liveName(message.name), store.engine(), [&](LiveContents& contents) {
        if (io::frameCountOf(contents.axes) > 1)
            refuse("the image is a stack");
        checkTile(message.region, contents.parts[0].size());
        const auto holdsFloats = [](const Surface& part) { return part.format().depth == Depth::F32; };
        for (const TevMessage::Channel& channel : message.channels)
            if (std::ranges::none_of(contents.parts, [&](const Surface& part) {
                    return holdsFloats(part) && laneOf(channel.name, part.format());
                }))
                unknown << readable(channel.name);
        for (Surface& layer : contents.parts)
            if (holdsFloats(layer))
                updateLayer(message, contents.engine, layer);
    });
    if (!unknown.isEmpty())
        refuse(QString("the image has no channel \"%1\" of floats").arg(unknown[0]));
}

void serve(const TevMessage& message, const LiveSession& session) {
    const Path path = message.name.toStdString();
    switch (message.kind) {
    case TevMessage::Kind::Ignored: break;
    case TevMessage::Kind::Open:
        // A pipe or a device could keep the window reading for ever.
        if (std::error_code ignored;
            path.exists() && !std::filesystem::is_regular_file(path.native(), ignored))
            refuse(path.shown() + " is not a file");
        session.window.openFile(path, message.channels.empty() ? QString() : message.channels[0].name);
        break;
    case TevMessage::Kind::Close:
        if (!session.store.close(liveName(message.name)))
            session.window.closeFile(path);
        break;
    case TevMessage::Kind::Create:
        create(message, session.store);
        if (message.takesFocus)
            session.window.bringForward(liveName(message.name));
        break;
    case TevMessage::Kind::Update: update(message, session.store);
    }
}

} // namespace

void serveTevClient(const LiveSession& session) {
    // A renderer sends the same mistake with every tile.
    constexpr int mostWarnings = 8;
    QSet<QString> warnings;
    while (session.socket.hasMore()) {
        Intake intake(session.reader());
        io::TevPacket packet = io::readTevPacket(
            [&](void* data, std::size_t bytes) { intake.read(data, bytes); }, Intake::checkLength);
        try {
            serve(io::parseTevMessage(std::move(packet)), session);
        } catch (const Error& error) {
            const QString kind = QString(error.what()).remove(QRegularExpression("[-0-9]"));
            if (warnings.size() < mostWarnings && !warnings.contains(kind)) {
                warnings << kind;
                session.warn(error.what());
            }
        }
    }
}

} // namespace texelview
