//! Positions, variables and types.

use everypath_ir::{Op, Program, Shape, Type, TypeId, VariableId};

use crate::support::{body, lower};

const TEXT: &str = "typedef struct node { struct node *next; unsigned flag : 3; char name[2][5]; } node_t;
enum colour { RED = -1, BLUE = 7 } shade;
void use(void *);
int main(int count, char **words) {
  const unsigned long total = 3;
  node_t first;
  use(&first);
  return total + shade;
}";

#[test]
fn slots_objects_and_globals_know_their_variables() {
    let program = lower("a.c", TEXT, &["-fsigned-char"]);
    let main = body(&program, "main");
    let in_slots: Vec<_> = main.slot_variables.iter().flatten().map(|&id| describe(&program, id)).collect();
    assert_eq!(in_slots, ["int count at 4", "char ** words at 4", "const unsigned long total at 5"]);
    assert_eq!(describe(&program, allocated(&program)), "node_t first at 6");
    assert_eq!(describe(&program, program.globals[0].variable.unwrap()), "enum colour shade at 2");
    assert_eq!(main.positions.last().unwrap().line, 8);
    let file = &program.files[main.positions[0].file.0 as usize];
    assert!(file.starts_with('/') && file.ends_with("/a.c"), "{file}");
}

#[test]
fn optimised_code_keeps_the_names_of_its_objects() {
    let program = lower("a.c", TEXT, &["-O2"]);
    assert_eq!(describe(&program, allocated(&program)), "node_t first at 6");
}

#[test]
fn types_have_their_shapes() {
    let program = lower("a.c", TEXT, &["--target=x86_64-linux-gnu"]);
    let of = |id: TypeId| &program.types[id.0 as usize];
    let node = variable_type(&program, allocated(&program));
    let Shape::Structure { fields } = &node.shape else { panic!("{node:?}") };
    let places: Vec<_> =
        fields.iter().map(|field| (field.name.as_str(), field.bit_offset, field.bit_width)).collect();
    assert_eq!(
        (node.size, &places[..]),
        (24, &[("next", 0, None), ("flag", 64, Some(3)), ("name", 72, None)][..])
    );

    let Shape::Pointer { pointee: Some(pointee) } = of(fields[0].type_id).shape else { panic!() };
    assert_eq!((of(pointee).name.as_str(), of(pointee).size), ("struct node", 24));
    assert!(matches!(of(fields[1].type_id).shape, Shape::Unsigned));
    let Shape::Array { element: row, length: Some(2) } = of(fields[2].type_id).shape else { panic!() };
    let Shape::Array { element, length: Some(5) } = of(row).shape else { panic!() };
    assert!(matches!(of(element).shape, Shape::SignedChar) && of(row).size == 5);

    let Shape::Enumeration { values } = &variable_type(&program, program.globals[0].variable.unwrap()).shape
    else {
        panic!()
    };
    assert_eq!(values, &[("RED".into(), -1), ("BLUE".into(), 7)]);
}

fn allocated(program: &Program) -> VariableId {
    let variable = |op: &Op| if let Op::Allocate { variable, .. } = op { *variable } else { None };
    body(program, "main").code.iter().find_map(variable).unwrap()
}

fn variable_type(program: &Program, id: VariableId) -> &Type {
    &program.types[program.variables[id.0 as usize].type_id.unwrap().0 as usize]
}

fn describe(program: &Program, id: VariableId) -> String {
    let variable = &program.variables[id.0 as usize];
    format!("{} {} at {}", variable_type(program, id).name, variable.name, variable.declared.line)
}
