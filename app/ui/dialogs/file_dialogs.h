#pragma once

#include "base/path.h"

#include <QStringList>

#include <functional>

class QUrl;
class QWidget;

namespace texelview {

/// For a file dialog: the images that can be read, these other extensions, and then all files.
QString imageFilter(const QStringList& otherExtensions = {});

/// Asks before replacing a file, once `mayWrite` has allowed it. Empty if it does not, or the user gave up.
Path askWhereToSave(QWidget* parent, const QString& title, const Path& suggestion, const QString& filter,
                    const std::function<bool(const Path&)>& mayWrite);

/// A name beside an image's own file: "photo-result.png". `image` may be empty.
Path nameBeside(const Path& image, const QString& ending);

/// QUrl::toLocalFile() would spoil a name that is not UTF-8.
Path pathOf(const QUrl& url);

} // namespace texelview
