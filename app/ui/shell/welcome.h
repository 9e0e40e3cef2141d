#pragma once

#include <QFrame>

namespace texelview {

/// What the window shows without an image: how to open one, and the samples.
class Welcome : public QFrame {
    Q_OBJECT

public:
    Welcome();

signals:
    void openWanted();
    void sampleChosen(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addSamples();

    QLayout* samples_;
};

} // namespace texelview
