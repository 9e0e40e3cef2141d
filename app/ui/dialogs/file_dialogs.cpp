#include "ui/dialogs/file_dialogs.h"

#include "base/messages.h"
#include "io/image_file.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/theme.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QPushButton>

namespace texelview {

QString imageFilter(const QStringList& otherExtensions) {
    return QFileDialog::tr("Images (*.%1);;All files (*)")
        .arg((io::readableExtensions() + otherExtensions).join(" *."));
}

Path askWhereToSave(QWidget* parent, const QString& title, const Path& suggestion, const QString& filter,
                    const std::function<bool(const Path&)>& mayWrite) {
    const Path whole = suggestion.absolute();
    QFileDialog dialog(parent, title, whole.shown(), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suggestion.extension());
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    while (dialog.exec() == QDialog::Accepted) {
        Path path = dialog.selectedFiles().value(0);
        if (!mayWrite(path))
            break;
        if (!path.exists())
            return path;
        Dialog question(parent, Text::tr("Replace the file?"));
        question.setObjectName("replaceQuestion");
        question.column().addWidget(paragraph(Text::tr("%1 exists already.").arg(path.name().shown()), ""));
        question.addButtons(Text::tr("&Replace"))->button(QDialogButtonBox::Cancel)->setDefault(true);
        if (question.exec() == QDialog::Accepted)
            return path;
    }
    return {};
}

Path nameBeside(const Path& image, const QString& ending) {
    return (image.isEmpty() ? "image" : image).withoutExtension().followedBy(ending);
}

Path pathOf(const QUrl& url) {
    return QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString();
}

} // namespace texelview
