//! Turns the paths on a command line into a list of modules, in a fixed order.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use object::{ReadCache, ReadRef};
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

use super::clang::{Compilation, compilations};
use super::container::{embedded_modules, format_of, members};
use super::format::{Format, is_named_as_ir};
use super::{Input, LoadOptions, Origin, Output, name_of, unreadable, would_be_lost};
use crate::error::{Error, Result};
use crate::output::terminal::counted;
use crate::{dump, text};

#[derive(Default)]
pub struct Found {
    /// Paths that cannot be used are here too, and fail when loaded.
    pub inputs: Vec<Input>,
    /// The files in folders, and the members of archives, that hold no IR.
    pub passed_over: usize,
}

/// Finds the modules in `paths`. A folder's walk leaves out `output`.
pub fn discover(paths: &[PathBuf], options: &LoadOptions, output: Output<'_>) -> Found {
    Search::through(paths, options, output).found
}

/// The one module at `path`, for a command that takes no more.
pub fn single(path: &Path, options: &LoadOptions, output: Output<'_>) -> Result<Input> {
    let Search { found, reads_output, .. } = Search::through(&[path.to_owned()], options, output);
    let [input] = <[Input; 1]>::try_from(found.inputs).map_err(|inputs| {
        let message = format!("it holds {} modules, and this command takes one", inputs.len());
        Error::usage(message).about(name_of(path))
    })?;
    let includes_output = || match &input.origin {
        Origin::Source(source) => source.files_read(options).iter().any(|file| output.is(file)),
        _ => false,
    };
    match output {
        Output::Module(file)
            if output.replaces_other_than_ir() && (reads_output || includes_output()) =>
        {
            Err(would_be_lost(file))
        }
        _ => Ok(input),
    }
}

/// How a file came to be looked at, which decides what it may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    CommandLine,
    /// In a list of paths: anything but another list.
    List,
    /// In a folder: never compiled, and passed over unless it holds IR.
    Folder,
    /// In an archive: as in a folder, but never another archive.
    Archive,
}

/// The bytes being searched: a file from some offset on, or a stream that was read whole.
#[derive(Clone, Copy)]
enum Storage<'a> {
    File(&'a Path, u64),
    Memory(&'a [u8]),
}

impl Storage<'_> {
    fn origin(self, bytes: Range<u64>) -> Origin {
        match self {
            Self::File(path, start) => {
                Origin::File { path: path.into(), bytes: start + bytes.start..start + bytes.end }
            }
            Self::Memory(all) => {
                Origin::Memory(all[bytes.start as usize..bytes.end as usize].into())
            }
        }
    }
}

struct Search<'a> {
    found: Found,
    options: &'a LoadOptions,
    output: Output<'a>,
    /// Whether the output is one of the files that led to a module.
    reads_output: bool,
}

impl<'a> Search<'a> {
    fn through(paths: &[PathBuf], options: &'a LoadOptions, output: Output<'a>) -> Self {
        let mut search = Self { found: Found::default(), options, output, reads_output: false };
        paths.iter().for_each(|path| search.named(path, Place::CommandLine));
        search
    }

    fn add(&mut self, name: String, origin: Origin) {
        self.found.inputs.push(Input { name, origin });
    }

    fn note_failure(&mut self, name: String, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.add(name, Origin::Unusable(error));
        }
    }

    /// A path that the user gave, which must yield a module or an error.
    fn named(&mut self, path: &Path, place: Place) {
        let (before, passed_over) = (self.found.inputs.len(), self.found.passed_over);
        let name = name_of(path);
        let mut outcome = match fs::metadata(path) {
            _ if path == Path::new("-") => {
                self.reads_output |= self.output.is(Path::new("/dev/stdin"));
                self.stream(io::stdin(), path, place)
            }
            _ if self.output.replaces_dump(path) => Err(Error::usage(REPLACES_DUMP).about(&name)),
            Ok(metadata) if metadata.is_dir() => {
                self.folder(path);
                Ok(())
            }
            Ok(metadata) if metadata.is_file() => self.file(path, &name, place),
            Ok(_) => File::open(path).map_err(unreadable).and_then(|f| self.stream(f, path, place)),
            Err(error) => Err(unreadable(error)),
        };
        if outcome.is_ok() && self.found.inputs.len() == before {
            let files = counted(self.found.passed_over - passed_over, "file");
            outcome = Err(Error::input(if path.is_dir() {
                format!("no IR among its {files}; C and C++ sources are compiled only when named")
            } else {
                format!("no bitcode or source among its {files}; {HOW_TO_EMBED}")
            }));
        }
        self.note_failure(name, outcome);
    }

    fn folder(&mut self, root: &Path) {
        let mut dumps = FxHashSet::default();
        let mut entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.unreadable_entry(root, error);
                    continue;
                }
            };
            let path = entry.path();
            if entry.file_type().is_dir() {
                if entry.depth() > 0 && self.output.owns(path) {
                    entries.skip_current_dir();
                } else if dump::is_marked(path) || entry.depth() == 0 && dump::has_facts(path) {
                    self.found.inputs.push(Input::dump(path));
                    dumps.insert(path.to_owned());
                }
            } else if dump::is_part(path) && path.parent().is_some_and(|up| dumps.contains(up)) {
                continue;
            } else if entry.file_type().is_file() {
                let name = name_of(path);
                let outcome = self.file(path, &name, Place::Folder);
                self.note_failure(name, outcome);
            } else {
                self.found.passed_over += 1;
            }
        }
    }

    /// A link that loops or dangles hides no module, unless it is named as one.
    fn unreadable_entry(&mut self, root: &Path, error: walkdir::Error) {
        let path = error.path().unwrap_or(root).to_owned();
        let is_dead_link = path.is_symlink() && !path.exists();
        match error.into_io_error() {
            Some(error) if !is_dead_link || is_named_as_ir(&path) => {
                self.add(name_of(&path), Origin::Unusable(unreadable(error)));
            }
            _ => self.found.passed_over += 1,
        }
    }

    fn file(&mut self, path: &Path, name: &str, place: Place) -> Result<()> {
        let data = ReadCache::new(File::open(path).map_err(unreadable)?);
        let before = self.found.inputs.len();
        self.contents(&data, Storage::File(path, 0), path, name, place)?;
        self.reads_output |= self.found.inputs.len() > before && self.output.is(path);
        Ok(())
    }

    /// Reads a pipe whole, since it can be read only once.
    fn stream(&mut self, stream: impl Read, path: &Path, place: Place) -> Result<()> {
        let mut bytes = Vec::new();
        let limit = self.options.max_module_size.saturating_mul(1 << 20).saturating_add(1);
        stream.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
        self.options.check_size(bytes.len() as u64)?;
        self.contents(&bytes[..], Storage::Memory(&bytes), path, &name_of(path), place)
    }

    fn contents<'data>(
        &mut self,
        data: impl ReadRef<'data>,
        storage: Storage<'_>,
        path: &Path,
        name: &str,
        place: Place,
    ) -> Result<()> {
        let is_named = matches!(place, Place::CommandLine | Place::List);
        let size = data.len().unwrap_or(0);
        let whole = || {
            self.options.check_size(size)?;
            data.read_bytes_at(0, size).map_err(|()| Error::input("cannot read it to its end"))
        };
        match format_of(data, path)? {
            Format::Ir => self.add(name.into(), storage.origin(0..size)),
            Format::Object => self.object(embedded_modules(data), storage, name, is_named)?,
            Format::Archive if place != Place::Archive => {
                self.archive(data, storage, path, name)?
            }
            Format::PackedFacts => match storage {
                Storage::File(file, 0)
                    if !self.output.replaces_dump(file.parent().unwrap_or(file)) =>
                {
                    self.found.inputs.push(Input::dump(file));
                }
                Storage::File(_, 0) => return Err(Error::usage(REPLACES_DUMP).about(name)),
                _ => return Err(Error::input("packed facts must be a file of their own")),
            },
            Format::Foreign(what) if is_named || is_named_as_ir(path) => {
                return Err(Error::input(format!("this is {what}")));
            }
            _ if !is_named => self.found.passed_over += 1,
            Format::Source => self.add(name.into(), Origin::Source(Compilation::of_file(path))),
            Format::CompilationDatabase => {
                for (file, compilation) in compilations(whole()?, path, self.options)? {
                    match compilation {
                        Some(compilation) => self.add(name_of(&file), Origin::Source(compilation)),
                        None => self.found.passed_over += 1,
                    }
                }
            }
            Format::Archive | Format::Foreign(_) | Format::Other => {
                match listed_paths(whole()?, path) {
                    Some(paths) if place == Place::CommandLine => {
                        paths.iter().for_each(|path| self.named(path, Place::List));
                    }
                    // LLVM's parser says what is wrong with it.
                    _ => self.add(name.into(), storage.origin(0..size)),
                }
            }
        }
        Ok(())
    }

    fn object(
        &mut self,
        modules: Result<Vec<Range<u64>>>,
        storage: Storage<'_>,
        name: &str,
        is_named: bool,
    ) -> Result<()> {
        // Two bytes make a COFF header, so a file that nobody called an object may be none.
        let is_object =
            is_named || [".o", ".o)", ".obj", ".obj)"].iter().any(|e| name.ends_with(e));
        let modules = if is_object { modules? } else { modules.unwrap_or_default() };
        match &modules[..] {
            [] if is_named => {
                return Err(Error::input(format!(
                    "an object file with no bitcode; {HOW_TO_EMBED}"
                )));
            }
            [] => self.found.passed_over += 1,
            [module] => self.add(name.into(), storage.origin(module.clone())),
            _ => {
                for (number, module) in (1..).zip(modules) {
                    self.add(format!("{name}({number})"), storage.origin(module));
                }
            }
        }
        Ok(())
    }

    fn archive<'data>(
        &mut self,
        data: impl ReadRef<'data>,
        storage: Storage<'_>,
        path: &Path,
        name: &str,
    ) -> Result<()> {
        let mut copies = FxHashMap::default();
        for member in members(data)? {
            let copy = *copies.entry(member.name).and_modify(|copy| *copy += 1).or_insert(1);
            let name = match copy {
                1 => format!("{name}({})", name_of(member.name)),
                _ => format!("{name}({})#{copy}", name_of(member.name)),
            };
            let outcome = match member.bytes {
                Some(bytes) if data.len().is_ok_and(|size| bytes.end > size) => {
                    Err(Error::input("the archive ends within this member"))
                }
                Some(bytes) => self.member(storage, bytes, member.name, &name),
                None => self.file(&path.with_file_name(member.name), &name, Place::Archive),
            };
            self.note_failure(name, outcome);
        }
        Ok(())
    }

    fn member(
        &mut self,
        archive: Storage<'_>,
        bytes: Range<u64>,
        path: &Path,
        name: &str,
    ) -> Result<()> {
        match archive {
            Storage::File(archive, _) => {
                // A cache of its own keeps memory from growing with the archive.
                let cache = ReadCache::new(File::open(archive).map_err(unreadable)?);
                let data = cache.range(bytes.start, bytes.end - bytes.start);
                self.contents(data, Storage::File(archive, bytes.start), path, name, Place::Archive)
            }
            Storage::Memory(archive) => {
                let data = &archive[bytes.start as usize..bytes.end as usize];
                self.contents(data, Storage::Memory(data), path, name, Place::Archive)
            }
        }
    }
}

const REPLACES_DUMP: &str = "this run would replace the dump; give --out another folder";
const HOW_TO_EMBED: &str = "compile with clang and -flto or -fembed-bitcode";

/// The paths in a list, one to a line or ended by NULs. Text is a list if it names a file.
fn listed_paths(bytes: &[u8], list: &Path) -> Option<Vec<PathBuf>> {
    let text = text::normalize(bytes).ok()?;
    let separator = if text.contains(&0) { 0 } else { b'\n' };
    let lines = text.split(|&byte| byte == separator).filter(|line| !line.trim_ascii().is_empty());
    let locate = |line: &[u8]| {
        let paths = [line, line.trim_ascii()].map(|it| PathBuf::from(OsStr::from_bytes(it)));
        let beside = paths.clone().map(|path| list.parent().unwrap_or(list).join(path));
        paths.iter().chain(&beside).find(|path| path.exists()).unwrap_or(&paths[1]).clone()
    };
    // A line such as `.` or `//` in some other text must not start a walk.
    let names_file =
        |line: &[u8]| line.iter().any(u8::is_ascii_alphanumeric) && locate(line).exists();
    lines.clone().take(1000).any(names_file).then(|| lines.map(locate).collect())
}
