// Work that is in no file of the user's can be brought back.
#include "app/driver.h"
#include "app/program.h"
#include "ui/export/encoding_view.h"

#include <QClipboard>
#include <QPushButton>

using namespace texel;
using namespace texelview;

class RecoveryTest : public QObject {
    Q_OBJECT

private slots:
    void unsavedStepsSurviveACrash() {
        const Files files;
        const QString path = files.add("a.png", grey({20, 20}, 10));
        const QDir unsaved(qEnvironmentVariable("XDG_DATA_HOME") + "/texelview/unsaved");
        const Driver::FreshStart fresh(true);
        QProcess crashing;
        crashing.start(Run::program(), {path, "--blur", "7", "--backend", "cpu"});
        QTRY_VERIFY_WITH_TIMEOUT(!QDir(unsaved.path()).entryList({"*.texelview"}).isEmpty(), 60000);
        crashing.kill();
        QVERIFY(crashing.waitForFinished());

        {
            Driver ignoring(onCpu, false);
            QVERIFY(ignoring.open({}));
            QVERIFY(ignoring.text("noticeText").contains("unsaved work from last time: a.png"));
        }
        Driver user(onCpu, false);
        QVERIFY(user.open({}));
        QVERIFY(user.find<QWidget>("notice")->isHidden());
        user.trigger("restoreSteps");
        QVERIFY(user.settle());
        QCOMPARE(user.steps().steps().at(0).numbers()[0], 7.0);

        QVERIFY(user.open({files.add("b.png", grey({20, 20}, 20))}));
        takeOffer(user);
        QCOMPARE(user.steps().steps().at(0).numbers()[0], 7.0);
    }

    void theOfferNamesAndShowsThePhotosThatWereEdited() {
        const Files files;
        for (const int number : {1, 2, 3})
            files.add(QString("%1.png").arg(number), grey({20, 20}, number));
        {
            Driver user(onCpu);
            QVERIFY(user.open({files.filePath("1.png")}));

            for (const double sigma : {1, 2}) {
                user.steps().add(makeStep(StepKind::Blur, {sigma}));
                user.press(Qt::Key_Right);
                QVERIFY(user.settle());
            }
            QCOMPARE(user.workspace().images.current()->name(), "3.png");
        }
        QSettings().clear();
        Driver user(onCpu, false);
        QVERIFY(user.open({}));
        QCOMPARE(user.text("noticeText"), "There is unsaved work from last time: 1.png, 2.png.");
        takeOffer(user);
        for (const double sigma : {1, 2}) {
            QCOMPARE(levelShown(user), sigma);
            QCOMPARE(user.steps().steps().at(0).numbers()[0], sigma);
            user.press(Qt::Key_Right);
        }
    }

    void aKeptEncodingOutlivesAnotherPhotoAndTheWindow() {
        const Files files;
        qsizetype bytes = 0;
        const auto checkItIsBack = [&](Driver& user) {
            QCOMPARE(user.label(1), "B  JPEG, quality 90");
            QCOMPARE(user.workspace().images.at(1).image().info.fileBytes, bytes);
        };
        {
            Driver user(onCpu);
            QVERIFY(user.open({files.add("a.png", opaqueNoise({40, 30}))}));
            Driver::willAnswer([&](QWidget& dialog) {
                Driver::pick(dialog, "format", "JPEG");
                const auto& outcome = dialog.findChild<EncodingView*>()->outcome();
                QTRY_VERIFY_WITH_TIMEOUT(outcome.has_value(), 60000);
                bytes = outcome->bytes;
                dialog.findChild<QPushButton*>("keepEncoding")->click();
                dialog.close();
            });
            user.trigger("saveResult");
            QVERIFY(user.settle());
            QVERIFY(user.open({files.add("other/b.png", grey({4, 4}, 1))}));
            takeOffer(user);
            checkItIsBack(user);
        }
        Driver next(onCpu, false);
        QVERIFY(next.open({}));
        takeOffer(next);
        checkItIsBack(next);
    }

    void aPasteComesBackWithoutGoingToTheDisk() {
        const Files files;
        {
            Driver user(onCpu);
            QVERIFY(user.open({}));
            QImage pixels(20, 20, QImage::Format_RGB32);
            pixels.fill(qRgb(99, 0, 0));
            QApplication::clipboard()->setImage(pixels);
            user.trigger("paste");
            QCOMPARE(levelShown(user), 99);
            QVERIFY(user.open({files.add("b.png", grey({4, 4}, 1))}));
            takeOffer(user);
            QCOMPARE(levelShown(user), 99);
        }
        QCOMPARE(QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/texelview/unsaved").entryList(QDir::Files),
                 QStringList());
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(RecoveryTest)
#include "recovery_test.moc"
