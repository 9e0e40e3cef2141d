#include "ui/panels/panel_parts.h"
#include "ui/panels/panels.h"
#include "ui/widgets/theme.h"

#include "base/messages.h"

namespace texelview {
namespace {

/// A line each for the camera, its settings, the time and the place.
QString summaryOf(const io::Metadata& metadata) {
    const auto field = [&](const char* name, const QString& prefix = {}) {
        const auto found = std::ranges::find(metadata.fields, QCoreApplication::translate("Exif", name),
                                             &std::pair<QString, QString>::first);
        return found == metadata.fields.end() ? QString() : prefix + found->second.left(80);
    };
    const auto joined = [](QStringList parts, const char* between) {
        parts.removeAll(QString());
        return parts.join(between);
    };
    // Most models start with their maker's name.
    const bool namesMaker = field("Camera").startsWith(field("Make").section(' ', 0, 0), Qt::CaseInsensitive);
    return joined(
        {joined({namesMaker ? QString() : field("Make"), field("Camera")}, " "), field("Lens"),
         joined({field("Exposure"), field("Aperture"), field("ISO", "ISO "), field("Focal length")}, " · "),
         field("Taken"), joined({field("Latitude"), field("Longitude")}, ", ")},
        "\n");
}

} // namespace

QWidget* makeCameraSection(ImageSet& images) {
    auto* section = new Section("camera", Text::tr("Camera"));
    QLabel* text = paragraph({}, "cameraData");
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    section->body().addWidget(text);
    const auto refresh = [=, &images] {
        text->setText(images.current() ? summaryOf(images.current()->image().metadata) : QString());
        section->setHidden(text->text().isEmpty());
    };
    connectAll(section, refresh, images, &ImageSet::currentChanged, &ImageSet::imageChanged);
    section->hide();
    return section;
}

} // namespace texelview
