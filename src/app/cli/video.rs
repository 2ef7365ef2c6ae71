//! An MP4, made by piping PPM images through ffmpeg.

use std::{
    ffi::OsString,
    io::{
        Write, {self},
    },
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use anyhow::{Context, bail, ensure};

use crate::app::cli::replace::Replacement;

/// Players blur a tiny video, so small ones are enlarged to about this.
const COMFORTABLE_SIDE: usize = 720;
/// The most that H.264 players take.
const LONGEST_SIDE: usize = 8192;

/// Stops ffmpeg if the run fails, so that it leaves no half a video.
struct Ffmpeg(Child);

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(super) struct Video {
    ffmpeg: Ffmpeg,
    output: Replacement,
}

impl Video {
    pub fn start(
        path: &Path,
        [width, height]: [usize; 2],
        delay: Duration,
    ) -> anyhow::Result<Self> {
        ensure!(
            width.max(height) <= LONGEST_SIDE,
            "{width}x{height} is over a video's limit of {LONGEST_SIDE} pixels a side"
        );
        let zoom = (COMFORTABLE_SIDE / width.max(height)).max(1);
        let output = Replacement::new(path)?;
        // With the prefix, a colon in the path is not read as a protocol.
        let mut target = OsString::from("file:");
        target.push(output.file.path());
        let started = Command::new("ffmpeg")
            .args(["-loglevel", "error", "-y", "-f", "image2pipe", "-c:v", "ppm"])
            .args(["-framerate", &format!("1000/{}", delay.as_millis()), "-i", "-"])
            // Ordinary players need 4:2:0 colour, which needs even sides.
            .args([
                "-vf",
                &format!("scale=iw*{zoom}:ih*{zoom}:flags=neighbor,pad=ceil(iw/2)*2:ceil(ih/2)*2"),
            ])
            .args(["-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4"])
            .arg(target)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn();
        match started {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!(
                    "--video needs ffmpeg, which is not on the PATH: install it, or use --gif FILE"
                )
            }
            started => Ok(Self { ffmpeg: Ffmpeg(started.context("cannot start ffmpeg")?), output }),
        }
    }

    pub fn add(&mut self, ppm: &[u8]) -> anyhow::Result<()> {
        self.ffmpeg
            .0
            .stdin
            .as_mut()
            .context("ffmpeg has no input")?
            .write_all(ppm)
            .context("ffmpeg stopped early")
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        let status = self.ffmpeg.0.wait().context("cannot wait for ffmpeg")?;
        ensure!(status.success(), "ffmpeg failed ({status})");
        self.output.commit()
    }
}
