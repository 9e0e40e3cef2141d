#include "base/messages.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "io/recipes/step_text.h"

#include <texel/error.h>

#include <QJsonArray>

namespace texelview::cli {

using namespace texel;

namespace {

using Fields = QList<std::pair<QString, QJsonValue>>;

Fields fileFields(const Arguments& arguments) {
    // The whole file is read, so that a damaged one is not reported as sound.
    const io::ImageFile file = io::readImage(arguments.inputs[0], arguments.settings.read);
    const io::FileInfo& info = file.info;
    return {{"width", info.size.width},
            {"height", info.size.height},
            {"depth",
             info.depth == Depth::F32 ? QJsonValue("float") : QJsonValue(info.depth == Depth::U8 ? 8 : 16)},
            {"has_alpha", info.hasAlpha},
            {"format", info.format},
            {"profile", info.profile.isEmpty() ? QJsonValue() : info.profile},
            {"frames", info.frameCount},
            {"layers", QJsonArray::fromStringList(info.layers)},
            {"non_finite_pixels", qint64(file.nonFinitePixels)}};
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
    const Fields fields =
        arguments.inputs.isEmpty() ? backendFields(arguments.settings.backend) : fileFields(arguments);
    QJsonObject object;
    QList<std::pair<QString, QString>> rows;
    for (const auto& [name, value] : fields) {
        object[name] = value;
        const QString text =
            value.isArray() ? value.toVariant().toStringList().join(", ") : value.toVariant().toString();
        if (!text.isEmpty())
            rows.emplace_back(QString(name).replace('_', ' '), text);
    }
    if (arguments.json)
        print(object);
    else
        printTable(rows);
    return exitDone;
}

} // namespace texelview::cli
