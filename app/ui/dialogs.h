#pragma once

#include <QStringList>

class QWidget;

namespace texelview {

/// For a file dialog: the images that can be read, these other extensions, and then all files.
QString imageFilter(const QStringList& otherExtensions = {});

/// Asks before replacing a file. Empty if the user gave up.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QString& filter);

/// A name beside an image's own file: "photo-result.png". `image` may be empty.
QString nameBeside(const QString& image, const QString& ending);

} // namespace texelview
