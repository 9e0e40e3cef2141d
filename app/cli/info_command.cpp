#include "base/messages.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/view/pixel_value.h"

#include <texel/statistics.h>

#include <cmath>

namespace texelview::cli {

using namespace texel;

namespace {

using Fields = QList<std::pair<QString, QJsonValue>>;

QJsonArray arrayOf(Rect rect) {
    return {rect.x, rect.y, rect.width, rect.height};
}

Fields fileFields(const Frame& file) {
    const io::FileInfo& info = file.info;
    const io::Metadata& metadata = file.metadata;
    QJsonArray shape;
    QJsonArray spacings;
    QJsonArray units;
    for (const io::Axis& axis : info.axes) {
        shape << axis.length;
        spacings << (axis.spacing > 0 ? axis.spacing : QJsonValue());
        units << (axis.spacing > 0 ? axis.unit : QJsonValue());
    }
    Fields fields{{"width", info.size.width},
                  {"height", info.size.height},
                  {"depth", traitsOf(info.pixelFormat.depth).isFloat
                                ? QJsonValue("float")
                                : QJsonValue(8 * traitsOf(info.pixelFormat.depth).bytes)},
                  {"sample_type", info.sampleType},
                  {"channels", QJsonArray::fromStringList(info.channelNames)},
                  {"has_alpha", info.pixelFormat.mayBeTransparent()},
                  {"data", info.pixelFormat.isData()},
                  {"format", info.format},
                  {"profile", info.profile.isEmpty() ? QJsonValue() : info.profile},
                  {"frames", info.frameCount},
                  {"axes", io::lettersOf(info.axes)},
                  {"shape", shape},
                  {"layers", QJsonArray::fromStringList(info.layers)},
                  {"non_finite_pixels", qint64(file.nonFinitePixels)}};
    const Format& format = info.pixelFormat;
    if (std::ranges::any_of(info.axes, [](const io::Axis& axis) { return axis.spacing > 0; }))
        fields << Fields{{"spacing", spacings}, {"units", units}};
    if (format.storedWhite != 0)
        fields.emplaceBack("white", format.white());
    if (format.noData)
        fields.emplaceBack("no_data", *format.noData);
    if (const auto& range = format.declaredRange)
        fields.emplaceBack("declared_range", QJsonArray{range->low, range->high});
    if (const auto& window = format.shownRange)
        fields.emplaceBack("window", QJsonArray{window->low, window->high});
    if (metadata.milliseconds && info.frameCount > 1)
        fields.emplaceBack("milliseconds", *metadata.milliseconds);
    if (const auto& video = info.video)
        fields << Fields{{"codec", video->codec},
                         {"pixel_format", video->pixelFormat},
                         {"matrix", video->matrix.isEmpty() ? QJsonValue() : video->matrix},
                         {"frame_rate", video->framesPerSecond},
                         {"duration", video->seconds}};
    if (const auto& moment = file.moment)
        fields << Fields{
            {"time", moment->seconds}, {"frame_type", QString(moment->type)}, {"frame_bytes", moment->bytes}};
    if (metadata.displayWindow) {
        fields.emplaceBack("data_window", arrayOf(info.windows.data));
        fields.emplaceBack("display_window", arrayOf(*metadata.displayWindow));
    }
    if (metadata.displayWindow || metadata.pixelAspect != 1)
        fields.emplaceBack("pixel_aspect", metadata.pixelAspect);
    if (const auto& dots = metadata.dotsPerInch)
        fields.emplaceBack("dots_per_inch", QJsonArray{dots->width(), dots->height()});
    return fields;
}

/// For each channel's name.
using ChannelFields = QList<std::pair<QString, Fields>>;

ChannelFields statisticsOf(const Image& image, const Arguments& arguments) {
    Statistics all;
    constexpr std::array shares{0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99};
    std::vector<std::vector<double>> ranked;
    // Reading it is most of the work, so the GPU never repays its start.
    CommandEngine(arguments.settings.backend, {}).use({image.size()}, [&](const Engine& engine) {
        const Surface surface = engine.upload(image);
        all = statistics(engine, surface);
        ranked = quantiles(engine, surface, shares);
    });
    ChannelFields channels;
    for (const ChannelStatistics& each : all) {
        const auto figure = [&](double value) {
            return each.count > 0 && std::isfinite(value) ? QJsonValue(value) : QJsonValue();
        };
        Fields fields{{"min", figure(each.least)},         {"max", figure(each.most)},
                      {"mean", figure(each.mean)},         {"std", figure(each.deviation)},
                      {"nan", qint64(each.nans)},          {"inf", qint64(each.infinities)},
                      {"negative", qint64(each.negatives)}};
        if (image.format().noData)
            fields.emplaceBack("no_data", qint64(each.missing));
        for (std::size_t i = 0; i < shares.size(); ++i)
            fields.emplaceBack(shares[i] == 0.5 ? "median" : QString("p%1").arg(shares[i] * 100),
                               figure(ranked[channels.size()][i]));
        channels.emplaceBack(QString::fromStdString(image.format().nameOf(each.channel)), fields);
    }
    return channels;
}

ChannelFields statisticsOf(const Frame& file, const Arguments& arguments) {
    if (!file.info.isConverted)
        return statisticsOf(file.onHost, arguments);
    io::ReadOptions options = arguments.settings.read;
    options.takenAs = io::TakenAs::Data;
    options.layer = file.info.layersAreBands ? QString() : options.layer;
    const Frame stored = file.source->read(options);
    ChannelFields channels = statisticsOf(stored.onHost, arguments);
    // The alpha beside four inks is a band of its own.
    if (stored.info.layersAreBands && file.info.channelNames.size() == channels.size() + 1) {
        options.layer = stored.info.layers.value(1);
        const Image alpha = file.source->read(options).onHost;
        channels.emplaceBack(file.info.channelNames.back(), statisticsOf(alpha, arguments).front().second);
    }
    return channels;
}

QJsonObject objectOf(const Fields& fields) {
    QJsonObject object;
    for (const auto& [name, value] : fields)
        object[name] = value;
    return object;
}

using Rows = QList<std::pair<QString, QString>>;

Rows rowsOf(const Fields& fields) {
    Rows rows;
    for (const auto& [name, value] : fields)
        if (const QString text =
                value.isArray() ? value.toVariant().toStringList().join(", ") : value.toVariant().toString();
            !text.isEmpty())
            rows.emplaceBack(QString(name).replace('_', ' '), text);
    return rows;
}

/// A heading, and a row for each channel.
Rows rowsOf(const ChannelFields& channels) {
    constexpr int width = 13;
    Rows rows{{"channel", {}}};
    for (const auto& [name, fields] : channels) {
        rows.emplaceBack(name, QString());
        for (const auto& [key, value] : fields) {
            rows.back().second +=
                (value.isNull() ? "-" : valueText(value.toDouble())).rightJustified(width - 1).prepend(' ');
            rows.front().second += rows.size() == 2 ? key.rightJustified(width) : "";
        }
    }
    return rows;
}

/// With the count of all. Every pixel is read, so that a damaged file is not reported as sound.
Frame lastBandOf(Source& source, const io::ReadOptions& options) {
    Frame last;
    forEachBand(source, options, [&](const Frame& band) {
        const std::int64_t earlier = last.nonFinitePixels;
        last = band;
        last.nonFinitePixels += earlier;
    });
    return last;
}

void describeFile(const Arguments& arguments) {
    const auto source = std::make_shared<FileSource>(arguments.inputs[0]);
    const Frame file = arguments.stats ? source->read(arguments.settings.read)
                                       : lastBandOf(*source, arguments.settings.read);
    const auto channels = arguments.stats ? statisticsOf(file, arguments) : ChannelFields();
    const QStringList remarks = io::whatIsLeftUnread(file.info, arguments.settings.read.frame);
    if (arguments.json) {
        QJsonObject object = objectOf(fileFields(file));
        QJsonObject stats;
        for (const auto& [name, fields] : channels)
            stats[name] = objectOf(fields);
        if (arguments.stats)
            object["stats"] = stats;
        object["remarks"] = QJsonArray::fromStringList(remarks);
        return print(object);
    }
    printTable(rowsOf(fileFields(file)));
    if (arguments.stats) {
        for (const bool isRanked : {false, true}) {
            ChannelFields some = channels;
            for (auto& [name, fields] : some)
                fields.removeIf([&](const auto& field) {
                    return (field.first == "median" || field.first.startsWith('p')) != isRanked;
                });
            print("\n");
            printTable(rowsOf(some));
        }
    }
    for (const QString& remark : remarks)
        print(printable(remark) + '\n');
}

Fields backendFields(BackendChoice choice) {
    Engine engine = Engine::cpu();
    QJsonValue reason = "--backend cpu was given";
    try {
        if (choice.kind != BackendKind::Cpu) {
            engine =
                choice.kind == BackendKind::Cuda ? demandCuda(choice.device) : Engine::cuda(choice.device);
            reason = QJsonValue();
        }
    } catch (const DeviceError& error) {
        reason = error.what();
    }
    return {{"backend", engine.isCuda() ? "cuda" : "cpu"},
            {"device", QString::fromStdString(engine.deviceName())},
            {"why_not_cuda", reason},
            {"version", TEXELVIEW_VERSION}};
}

} // namespace

int runInfo(const Arguments& arguments) {
    if (arguments.inputs.size() > 1)
        refuse("info: takes one file, not " + QString::number(arguments.inputs.size()));
    if (arguments.stats && arguments.inputs.isEmpty())
        refuse("--stats: needs a file");
    if (!arguments.inputs.isEmpty())
        describeFile(arguments);
    else if (arguments.json)
        print(objectOf(backendFields(arguments.settings.backend)));
    else
        printTable(rowsOf(backendFields(arguments.settings.backend)));
    return exitDone;
}

} // namespace texelview::cli
