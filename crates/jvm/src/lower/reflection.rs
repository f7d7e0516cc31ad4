//! The tables that `Reflection.java` reads. A program gets them only if the user's own code asks for something in them.

use std::rc::Rc;

use super::metadata::NONE;
use super::{Lowered, World};
use crate::bytecode::Literal;
use crate::class_path::hash_of_name;
use crate::classes::{Class, DeclaredMember, MethodOf, Unsupported, flags};
use crate::descriptor::{self, PRIMITIVES};

/// A class with no initialiser that the program could notice.
const NEEDS_NO_INITIALISER: u32 = 0;

/// The JVM hides some members of these, by how their names begin.
const WITH_HIDDEN_FIELDS: [&str; 5] = [
    "java/lang/Class;",
    "java/lang/ClassLoader;",
    "java/lang/Module;",
    "java/lang/invoke/",
    "java/lang/reflect/",
];
const HIDDEN_FIELD: (&str, &str) = ("java/lang/System", "security");

#[derive(Default)]
pub struct Reflection {
    finds_classes: bool,
    lists_members: bool,
}

impl World<'_> {
    /// Takes a method that the user's code calls, or else the class library's.
    ///
    /// The library mostly goes on to what is not modelled, and every program would pay for that.
    pub fn note_reflection(&mut self, method: &MethodOf, is_called_by_user: bool) -> Lowered {
        let mut unused = false;
        let wish = match (&*method.0.name, &*method.name) {
            ("java/lang/Class", "forName") | ("java/lang/ClassLoader", "loadClass") => {
                &mut self.reflection.finds_classes
            }
            ("java/lang/Class", name) if name.starts_with("getDeclar") || name == "getClassLoader" => {
                &mut self.reflection.lists_members
            }
            (_, "getSystemClassLoader" | "getContextClassLoader") => &mut unused,
            _ => return Ok(()),
        };
        if method.is_model && !is_called_by_user {
            return Err(Unsupported(format!("{} in the class library (reflection)", method.full_name())));
        }
        *wish |= method.is_model;
        Ok(())
    }

    /// All reachable code must have been lowered. Returns the offset of two lists: the names, and the classes.
    pub fn write_reflection(&mut self) -> u32 {
        let Reflection { finds_classes, lists_members } = self.reflection;
        if !finds_classes && !lists_members {
            return NONE;
        }
        let hashes = finds_classes.then(|| self.load_likely_classes());
        let (reached, mut records) = (self.classes.all.len(), Vec::new());
        // Each may load others. Only the user's are described in turn, or all of the JDK would be.
        while let Some(class) = self.classes.all.get(records.len()).cloned() {
            let outer = class.nesting.as_ref().and_then(|nesting| nesting.outer.as_ref());
            let outer = outer.and_then(|outer| self.number_of_class(outer)).unwrap_or(NONE);
            let is_described = lists_members && (records.len() < reached || class.is_users);
            let [methods, constructors, fields, classes] =
                is_described.then(|| self.members(&class)).flatten().unwrap_or([NONE; 4]);
            let state = self.state_of_initialiser(&class);
            records.push([methods, constructors, fields, classes, outer, state, class.is_users.into()]);
        }
        self.refuse_values_of_other_enums();
        let lists = [
            hashes.map_or(NONE, |hashes| self.names(hashes)),
            self.constants.add_words(records.as_flattened()),
        ];
        self.constants.add_words(&lists)
    }

    /// Those of `java.lang`, and those that the user's strings name. Returns the hashes of all that exist.
    fn load_likely_classes(&mut self) -> Vec<i32> {
        let hashes = self.classes.path.hashes_of_names().unwrap_or_else(|error| {
            self.classes.error.get_or_insert(error);
            Vec::new()
        });
        let texts =
            self.constants.users_texts.iter().map(|text| String::from_utf16_lossy(text).replace('.', "/"));
        let named: Vec<_> = texts.filter(|name| hashes.binary_search(&hash_of_name(name)).is_ok()).collect();
        for name in self.classes.path.classes_of_java_lang().into_iter().chain(named) {
            self.number_of_class(&name);
        }
        hashes
    }

    /// Pairs of a name's hash and its class, in order. A class that exists and was not loaded has no number.
    fn names(&mut self, hashes: Vec<i32>) -> u32 {
        let mut pairs: Vec<_> = hashes.into_iter().map(|hash| (hash, NONE)).collect();
        let is_real = |class: &&Rc<Class>| class.file.is_some() && !class.name.starts_with("everypath/");
        for class in self.classes.all.iter().filter(is_real) {
            let hash = hash_of_name(&class.name);
            let first = pairs.partition_point(|pair| pair.0 < hash);
            let mut alike = pairs[first..].iter_mut().take_while(|pair| pair.0 == hash);
            alike.find(|pair| pair.1 == NONE).into_iter().for_each(|pair| pair.1 = class.number);
        }
        let words: Vec<_> = pairs.into_iter().flat_map(|(hash, class)| [hash as u32, class]).collect();
        self.constants.add_words(&words)
    }

    fn state_of_initialiser(&self, class: &Class) -> u32 {
        let mut wider = class.supertypes.iter().map(|&number| &self.classes.all[number as usize]);
        if !wider.any(|class| class.is_users && class.method("<clinit>", "()V").is_some()) {
            return NEEDS_NO_INITIALISER;
        }
        let lowered = self.initialisers.get(&class.number);
        lowered.map_or(NONE, |known| known.map_or(NEEDS_NO_INITIALISER, |initialiser| initialiser.state))
    }

    /// Lists of its methods, constructors, fields and classes. One that names a missing class is left out.
    fn members(&mut self, class: &Class) -> Option<[u32; 4]> {
        if class.component.is_some() || (class.number as usize) < PRIMITIVES.len() {
            return Some([self.constants.add_words(&[]); 4]);
        }
        let file = class.file.as_ref().filter(|_| class.is_users || class.name.starts_with("java/"))?;
        let mut declared = file.declared()?;
        declared.methods.retain(|method| method.name != "<clinit>");
        declared.fields.retain(|field| (&*class.name, &*field.name) != HIDDEN_FIELD);
        let (constructors, methods): (Vec<_>, _) =
            declared.methods.into_iter().partition(|method| method.name == "<init>");
        let ended = format!("{};", class.name);
        let has_hidden_fields = WITH_HIDDEN_FIELDS.iter().any(|start| ended.starts_with(start));
        let lists = [
            self.list(&methods, Self::method_record),
            self.list(&constructors, Self::method_record),
            if has_hidden_fields { None } else { self.list(&declared.fields, Self::field_record) },
            self.list(&declared.classes, |world, name| world.number_of_class(name)),
        ];
        Some(lists.map(|list| list.unwrap_or(NONE)))
    }

    fn method_record(&mut self, method: &DeclaredMember) -> Option<u32> {
        let (parameters, result) = descriptor::split(&method.descriptor);
        let words = [
            self.constants.add_text(&method.name),
            method.flags.into(),
            self.number_of_class(descriptor::class_name(result))?,
            self.list(&parameters, |world, parameter| {
                world.number_of_class(descriptor::class_name(parameter))
            })?,
            self.list(&method.exceptions, |world, name| world.number_of_class(name))?,
        ];
        Some(self.constants.add_words(&words))
    }

    /// That of a constant has two more words, with its bits or its text.
    fn field_record(&mut self, field: &DeclaredMember) -> Option<u32> {
        let kind = self.number_of_class(descriptor::class_name(&field.descriptor))?;
        let mut words = vec![self.constants.add_text(&field.name), field.flags.into(), kind];
        match field.constant.as_ref().filter(|_| !field.flags & (flags::STATIC | flags::FINAL) == 0) {
            Some(&Literal::Bits(_, bits)) => words.extend([bits as u32, (bits >> 32) as u32]),
            Some(Literal::Text(units)) => words.extend([self.constants.add_units(units), 0]),
            _ => {}
        }
        Some(self.constants.add_words(&words))
    }

    fn list<T>(&mut self, items: &[T], word: impl Fn(&mut Self, &T) -> Option<u32>) -> Option<u32> {
        let words: Option<Vec<_>> = items.iter().map(|item| word(self, item)).collect();
        Some(self.constants.add_words(&words?))
    }

    fn number_of_class(&mut self, name: &str) -> Option<u32> {
        self.classes.get(name).ok().map(|class| class.number)
    }
}
