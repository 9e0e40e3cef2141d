#include "ui/dialogs/file_dialogs.h"

#include "io/image_file.h"

#include <QFileDialog>

namespace texelview {

QString imageFilter(const QStringList& otherExtensions) {
    return QFileDialog::tr("Images (*.%1);;All files (*)")
        .arg((io::readableExtensions() + otherExtensions).join(" *."));
}

Path askWhereToSave(QWidget* parent, const QString& title, const Path& suggestion, const QString& filter) {
    const Path whole = suggestion.absolute();
    QFileDialog dialog(parent, title, whole.shown(), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suggestion.extension());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

Path nameBeside(const Path& image, const QString& ending) {
    return (image.isEmpty() ? "image" : image).withoutExtension().followedBy(ending);
}

Path pathOf(const QUrl& url) {
    return QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString();
}

} // namespace texelview
