#pragma once

#include "io/recipes/kernel_text.h"
#include <QWidget>

class QLabel;
class QSpinBox;
class QTableWidget;

namespace texelview {

/// A kernel's weights as a grid to type or paste into, with its size and some to start from.
class KernelEditor : public QWidget {
    Q_OBJECT

public:
    KernelEditor();

    void display(const io::TypedKernel& kernel);

signals:
    /// It is a valid kernel.
    void edited(const texelview::io::TypedKernel& kernel);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLayout* makeButtons();
    QSpinBox* makeSide(const QString& name);
    /// Passes on what `make` gives, or says why that is no kernel.
    void offer(const std::function<io::TypedKernel()>& make);
    void paste();

    io::TypedKernel kernel_;
    QSpinBox* columns_;
    QSpinBox* rows_;
    QTableWidget* grid_;
    QLabel* problem_;
};

} // namespace texelview
