<macros>
    <token name="@TOOL_VERSION@">0.3.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.0</token>

    <!-- Running the package, which is shipped beside the wrappers -->

    <!--
    Pulsar stages each file or folder that a command names below the tool folder, and follows
    links to them. With required_files it would skip links, and so the package of a clone.
    -->
    <token name="@PACKAGE@">$__tool_directory__/splicecombo</token>
    <token name="@SPLICECOMBO@">PYTHONPATH="`dirname '@PACKAGE@'`" python -B -P -m splicecombo</token>
    <!-- The tool folder and home may be read-only, so caches default to the job's folder. -->
    <token name="@ENVIRONMENT@"><![CDATA[
export NUMBA_CACHE_DIR="\${NUMBA_CACHE_DIR:-\$PWD/.numba}" MPLCONFIGDIR="\${MPLCONFIGDIR:-\$PWD/.matplotlib}" &&
export OMP_NUM_THREADS="\${GALAXY_SLOTS:-1}" OPENBLAS_NUM_THREADS="\${GALAXY_SLOTS:-1}" MKL_NUM_THREADS="\${GALAXY_SLOTS:-1}" &&
export SPLICECOMBO_FORMS='$__tool_directory__/form_wording.json' &&
    ]]></token>
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>
    <xml name="about" tokens="operation">
        <edam_topics>
            <edam_topic>topic_3320</edam_topic>
            <edam_topic>topic_3474</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
        <requirements>
            <requirement type="package" version="3.11">python</requirement>
            <requirement type="package" version="1.88">biopython</requirement>
            <requirement type="package" version="3.11.2">matplotlib-base</requirement>
            <requirement type="package" version="0.68.0">numba</requirement>
            <requirement type="package" version="2.4.6">numpy</requirement>
            <requirement type="package" version="0.2.5">pybigtools</requirement>
            <requirement type="package" version="0.23.3">pysam</requirement>
            <requirement type="package" version="1.9.1">scikit-learn</requirement>
            <requirement type="package" version="1.17.1">scipy</requirement>
            <requirement type="package" version="3.7.0">threadpoolctl</requirement>
            <requirement type="package" version="4.70.1">tqdm</requirement>
            <requirement type="package" version="2.1.0">xopen</requirement>
        </requirements>
        <version_command>@SPLICECOMBO@ --version</version_command>
    </xml>

    <!-- Names of outputs. A job with no input dataset has an empty on_string. -->

    <token name="@JOB@">${tool.name}#if $on_string# on ${on_string}#end if#</token>
    <token name="@MODEL_NAME@">#if $model.source == 'auto'#the automatic model#elif $model.source == 'builtin'#the ${model.species} model#else#the model “${model.file.name}”#end if#</token>

    <!-- Genomes. Inputs are linked under plain names, which messages then use. -->

    <xml name="genome" token_label="Genome">
        <conditional name="genome">
            <param name="source" type="select" label="Take the genome from">
                <option value="history" selected="true">My history</option>
                <option value="text">My history, as EMBL or as GFF3 with its sequences</option>
                <option value="cached">This server's reference genomes</option>
            </param>
            <when value="history">
                <param name="file" argument="--genome" type="data" format="fasta,fasta.gz,genbank,genbank.gz,embl,twobit" label="@LABEL@" help="FASTA, GenBank or 2bit."/>
            </when>
            <!-- Galaxy types EMBL as txt. Above, that type would preselect any table as the genome. -->
            <when value="text">
                <param name="file" argument="--genome" type="data" format="txt,gff3.gz" label="@LABEL@" help="Every text dataset is listed, so check that the right one is chosen."/>
            </when>
            <when value="cached">
                <param name="build" argument="--genome" type="select" label="@LABEL@">
                    <options from_data_table="all_fasta">
                        <filter type="sort_by" column="2"/>
                    </options>
                    <validator type="no_options" message="This server has no reference genomes. Upload one to your history."/>
                </param>
            </when>
        </conditional>
    </xml>
    <token name="@LINK_GENOME@"><![CDATA[
#if $genome.source == 'cached'
    ln -s '$genome.build.fields.path' genome &&
#else
    ln -s '$genome.file' genome &&
#end if
    ]]></token>
    <xml name="dataset_build" tokens="source,dataset">
        <when value="@SOURCE@">
            <action type="metadata" name="dbkey">
                <option type="from_param" name="@DATASET@" param_attribute="dbkey"/>
            </action>
        </when>
    </xml>
    <!-- Left alone, Galaxy may copy the build of another input, such as the model. -->
    <xml name="genome_build" token_genome="genome">
        <conditional name="@GENOME@.source">
            <expand macro="dataset_build" source="history" dataset="@GENOME@.file"/>
            <expand macro="dataset_build" source="text" dataset="@GENOME@.file"/>
            <when value="cached">
                <action type="metadata" name="dbkey">
                    <option type="from_data_table" name="all_fasta" column="1" offset="0">
                        <filter type="param_value" ref="@GENOME@.build" column="0"/>
                    </option>
                </action>
            </when>
        </conditional>
    </xml>

    <!-- Regions. Typed names reach the program in a file, so no shell ever reads them. -->

    <xml name="regions">
        <conditional name="regions">
            <param name="source" argument="--regions" type="select" label="Part of the genome to use" help="For example, train on some sequences and evaluate on the others.">
                <option value="all" selected="true">All of it</option>
                <option value="list">Sequences or ranges that I list</option>
                <option value="bed">Regions in a BED file</option>
            </param>
            <when value="all"/>
            <when value="list">
                <param name="names" type="text" optional="false" label="Sequences or ranges" help="Such as chr1,chr2:1-500000. Positions count from 1.">
                    <sanitizer sanitize="false"/>
                    <validator type="regex" message="List at least one sequence">^\s*\S.*$</validator>
                </param>
            </when>
            <when value="bed">
                <param name="file" type="data" format="bed" label="Regions"/>
            </when>
        </conditional>
    </xml>
    <xml name="region_list" token_parameter="regions">
        <configfiles>
            <configfile name="region_list"><![CDATA[#echo '\n'.join(str($getVar('@PARAMETER@.names', '')).split())]]></configfile>
        </configfiles>
    </xml>
    <token name="@REGIONS@"><![CDATA[
#if $regions.source == 'list'
    --regions '$region_list'
#elif $regions.source == 'bed'
    --regions '$regions.file'
#end if
    ]]></token>

    <!-- Annotations -->

    <!--
    The program tells formats apart by content. Taking txt, and so every table, keeps Galaxy from
    converting SJ.out.tab to BED. Galaxy fills a required field with the newest dataset that fits,
    often the predictions; it leaves an optional one empty, and min makes the user choose.
    -->
    <xml name="annotation" token_min="1" token_need="Choose at least one.">
        <param argument="--annotation" type="data" format="txt,gff3.gz,gtf.gz,genbank.gz,paf.gz,tabular.gz,bam,unsorted.bam,qname_sorted.bam,cram" multiple="true" optional="true" min="@MIN@" label="Known genes or RNA-seq junctions" help="@NEED@ Any mix of gene models (GFF3, GTF, BED12, GenBank, EMBL), junctions (STAR's SJ.out.tab, BED, intron hints) and spliced alignments (BAM, CRAM, PAF, PSL), for the same assembly as the genome."/>
    </xml>
    <!-- For the section named advanced -->
    <xml name="annotation_settings">
        <param argument="--min-reads" type="integer" min="0" value="3" label="Reads that a junction needs"/>
        <param argument="--min-intron" type="integer" min="4" value="20" label="Shortest intron" help="Shorter gaps between exons count as exon."/>
    </xml>
    <token name="@LINK_ANNOTATION@"><![CDATA[
#for $number, $dataset in enumerate($annotation or [], 1)
    ln -s '$dataset' annotation_$number &&
#end for
    ]]></token>
    <token name="@ANNOTATION@"><![CDATA[
#for $number, $dataset in enumerate($annotation or [], 1)
    --annotation annotation_$number
#end for
--min-reads $advanced.min_reads
--min-intron $advanced.min_intron
    ]]></token>
    <xml name="transcripts">
        <param argument="--transcripts" type="data" format="bed" label="Transcripts" help="The output of SpliceCombo ingest."/>
    </xml>
    <xml name="predictions" tokens="help" token_name="predictions" token_label="Predicted sites">
        <param argument="--@NAME@" type="data" format="tsv,tabular,bed,gff3,bed_tabix.gz,gff_tabix.gz" label="@LABEL@" help="@HELP@"/>
    </xml>

    <!--
    A scan of part of a genome leaves a record of its model and regions, which merge and evaluate
    check. It travels as an extra file of the dataset, which Pulsar returns only for an output
    that has no from_work_dir. Set $file for the first token, and $dataset and $link for the second.
    -->
    <token name="@KEEP_SITES@"><![CDATA[
mv $file '$sites' &&
if [ -f ${file}.scan.json ]; then mkdir -p '$sites.extra_files_path' && mv ${file}.scan.json '$sites.extra_files_path/scan.json'; fi
    ]]></token>
    <token name="@LINK_SITES@"><![CDATA[
ln -s '$dataset' $link &&
## Pulsar fails a job that names extra files which do not exist.
#if $dataset.extra_files_path_exists()
if [ -f '$dataset.extra_files_path/scan.json' ]; then ln -s '$dataset.extra_files_path/scan.json' ${link}.scan.json; fi &&
#end if
    ]]></token>

    <!-- Models -->

    <!-- Galaxy fills a required list with its first choice, so that one is no species. -->
    <xml name="model_sources">
        <when value="builtin">
            <param name="species" type="select" label="Species" help="For a species far from these, make a model with SpliceCombo train.">
                <option value="unset" selected="true">Choose a species</option>
                <option value="arabidopsis">Arabidopsis thaliana</option>
                <option value="pombe">Fission yeast (Schizosaccharomyces pombe)</option>
                <option value="fly">Fly (Drosophila melanogaster)</option>
                <option value="human">Human</option>
                <option value="plasmodium">Plasmodium falciparum</option>
                <option value="worm">Worm (Caenorhabditis elegans)</option>
                <validator type="regex" negate="true" message="Choose a species">^unset$</validator>
            </param>
        </when>
        <when value="history">
            <param name="file" type="data" format="npz" label="Model dataset" help="The output of SpliceCombo train, refine or SVM, or a saved model."/>
        </when>
    </xml>
    <xml name="model">
        <conditional name="model">
            <param name="source" argument="--model" type="select" label="Model">
                <option value="auto" selected="true">Automatic: a built-in one that fits, or else one learnt from the genome</option>
                <option value="builtin">Built in</option>
                <option value="history">From my history</option>
            </param>
            <when value="auto"/>
            <expand macro="model_sources"/>
        </conditional>
    </xml>
    <!-- For tools that have no genome to choose by -->
    <xml name="named_model">
        <conditional name="model">
            <param name="source" argument="--model" type="select" label="Model">
                <option value="builtin" selected="true">Built in</option>
                <option value="history">From my history</option>
            </param>
            <expand macro="model_sources"/>
        </conditional>
    </xml>
    <!-- Summaries call a model by its file's name. -->
    <token name="@LINK_MODEL@"><![CDATA[
#if $model.source == 'history'
    ln -s '$model.file' from_history &&
#end if
    ]]></token>
    <token name="@MODEL@">#echo $model.species if $model.source == 'builtin' else 'auto' if $model.source == 'auto' else 'from_history'#</token>
    <xml name="save_model">
        <param argument="--save-model" type="boolean" checked="false" label="Also save the model that was used" help="Other tools can then use a model that was learnt here, without learning it again."/>
    </xml>
    <token name="@SAVE_MODEL@"><![CDATA[
#if $save_model
    --save-model used.npz
#end if
    ]]></token>
    <xml name="saved_model">
        <data name="used_model" format="npz" from_work_dir="used.npz" label="@JOB@: model (binary)">
            <filter>save_model</filter>
        </data>
    </xml>

    <!-- Windows -->

    <xml name="sampling">
        <conditional name="flanks">
            <param name="size" argument="--flanks" type="select" label="Window size">
                <option value="method" selected="true">The method's own</option>
                <option value="custom">Set the flanks</option>
            </param>
            <when value="method"/>
            <when value="custom">
                <param name="up" type="integer" min="6" max="1000" value="70" label="Bases before the junction"/>
                <param name="down" type="integer" min="6" max="1000" value="70" label="Bases after the junction"/>
            </when>
        </conditional>
        <param argument="--strand" type="select" label="Strands to take windows from">
            <option value="both" selected="true">Both</option>
            <option value="plus">Plus</option>
            <option value="minus">Minus</option>
        </param>
        <param argument="--false-ratio" type="float" min="0.01" optional="true" label="False sites for each true one" help="They are drawn uniformly. If empty, the default method takes a weighted sample rich in hard cases, and the others take 10."/>
        <param argument="--false-sites" type="select" label="Take false sites from" help="Automatic estimates how many real sites the annotation misses, and fills them in.">
            <option value="auto" selected="true">Automatic: the annotation may be partial</option>
            <option value="sequences">Whole annotated sequences: the annotation is complete</option>
            <option value="genes">Known genes only</option>
        </param>
    </xml>
    <token name="@SAMPLING@"><![CDATA[
#if $sampling.flanks.size == 'custom'
    --flanks $sampling.flanks.up $sampling.flanks.down
#end if
--strand $sampling.strand
#if str($sampling.false_ratio)
    --false-ratio $sampling.false_ratio
#end if
--false-sites $sampling.false_sites
    ]]></token>
    <token name="@WINDOW_TYPES@">fasta,fasta.gz,tabular,txt</token>
    <token name="@WINDOW_HELP@">FASTA, HS3D, one sequence a line, or a table with a column named sequence. All must be equally long.</token>
    <xml name="window_shape">
        <param name="site_type" argument="--type" type="select" label="Site type">
            <option value="donor">Donor (GT or GC)</option>
            <option value="acceptor">Acceptor (AG)</option>
        </param>
        <param argument="--junction" type="integer" min="0" optional="true" label="Bases before the junction" help="A donor's GT follows the junction, and an acceptor's AG ends at it. If empty, it is found from the windows."/>
    </xml>

    <!-- Methods and their settings. An empty setting keeps the method's own value. -->

    <xml name="methods" token_default="true">
        <option value="default" selected="@DEFAULT@">Default: signal, k-mer and coding features, PCA, CBR, SVM</option>
        <option value="paper">Maji and Kanrar: Markov probabilities, PCA, CBR, SVM</option>
        <option value="li-he">Li and He: one-hot bases, RBF SVM</option>
        <option value="mm0-svm">MM0-SVM: base probabilities by position, SVM</option>
        <option value="mm1-svm">MM1-SVM: first-order Markov probabilities, SVM</option>
        <option value="wmm">WMM: weight matrix</option>
        <option value="wam">WAM: weight array</option>
        <option value="mdd">MDD: maximal dependence decomposition</option>
    </xml>
    <xml name="method">
        <param argument="--method" type="select" label="Method" help="Keep the default to annotate a genome. The others reproduce published work.">
            <expand macro="methods"/>
        </param>
    </xml>
    <xml name="genetic_code">
        <param argument="--genetic-code" type="integer" min="1" max="33" optional="true" label="Genetic code" help="NCBI's number for it, such as 6 for ciliates. If empty, it is recognised from the genes or the genome."/>
    </xml>
    <token name="@GENETIC_CODE@"><![CDATA[
#if str($advanced.genetic_code)
    --genetic-code $advanced.genetic_code
#end if
    ]]></token>
    <xml name="pca_settings">
        <section name="pca" title="PCA settings" expanded="false" help="For the default method and Maji and Kanrar's.">
            <conditional name="keep">
                <param name="rule" argument="--components" type="select" label="Components to keep">
                    <option value="all" selected="true">All</option>
                    <option value="count">A number of them</option>
                    <option value="variance">Enough for a share of the variance</option>
                    <option value="features">No PCA: only centre and scale the features</option>
                </param>
                <when value="all"/>
                <when value="count">
                    <param name="components" type="integer" min="1" value="16" label="Number of components"/>
                </when>
                <when value="variance">
                    <param name="components" type="float" min="0.001" max="0.999999" value="0.95" label="Share of the variance"/>
                </when>
                <when value="features"/>
            </conditional>
        </section>
    </xml>
    <token name="@PCA_SETTINGS@"><![CDATA[
#if $pca.keep.rule == 'features'
    --no-pca
#elif $pca.keep.rule != 'all'
    --components $pca.keep.components
#end if
    ]]></token>
    <xml name="cbr_settings">
        <section name="cbr" title="Case-based reasoning (CBR) settings" expanded="false" help="For the default method and Maji and Kanrar's.">
            <param name="learn_weights" argument="--no-cbr-weights" type="boolean" truevalue="" falsevalue="--no-cbr-weights" checked="true" label="Learn feature weights"/>
            <param name="cluster" argument="--no-clusters" type="boolean" truevalue="" falsevalue="--no-clusters" checked="true" label="Keep one case of each class from a cluster of similar cases"/>
            <param argument="--alpha" type="float" min="1e-9" optional="true" label="Alpha" help="Similarity is 1 / (1 + alpha × distance). If empty, the method's own."/>
            <param argument="--beta" type="float" min="0.001" max="1" optional="true" label="Beta" help="Cases at least this similar share a cluster. If empty, the method's own."/>
            <param argument="--learning-rate" type="float" min="1e-9" optional="true" label="Learning rate" help="If empty, it adapts."/>
            <param argument="--min-weight" type="float" min="0.01" max="1" optional="true" label="Lowest feature weight" help="If empty, the method's own."/>
        </section>
    </xml>
    <token name="@CBR_SETTINGS@"><![CDATA[
$cbr.learn_weights
$cbr.cluster
#for $flag, $value in [('--alpha', $cbr.alpha), ('--beta', $cbr.beta), ('--learning-rate', $cbr.learning_rate), ('--min-weight', $cbr.min_weight)]
    #if str($value)
        $flag $value
    #end if
#end for
    ]]></token>
    <xml name="svm_settings">
        <section name="svm" title="SVM settings" expanded="false">
            <param argument="--cost" type="float" min="1e-9" optional="true" label="Cost of margin violations, C" help="A higher cost fits the training cases more closely. If empty, the method's own."/>
            <param argument="--gamma" type="float" min="1e-9" optional="true" label="Gamma of the RBF kernel" help="For Li and He's method only. If empty, 1 / features."/>
            <param argument="--max-cases" type="integer" min="10" max="40000" optional="true" label="Most windows to train on" help="For Li and He's method only. If empty, 14,000, which takes 1.6 GB."/>
        </section>
    </xml>
    <token name="@SVM_SETTINGS@"><![CDATA[
#for $flag, $value in [('--cost', $svm.cost), ('--gamma', $svm.gamma), ('--max-cases', $svm.max_cases)]
    #if str($value)
        $flag $value
    #end if
#end for
    ]]></token>
    <xml name="context" tokens="help">
        <param name="context" argument="--no-context" type="boolean" truevalue="" falsevalue="--no-context" checked="true" label="Use the support of neighbouring sites" help="@HELP@"/>
    </xml>
    <xml name="folds" tokens="split">
        <when value="@SPLIT@">
            <param argument="--folds" type="integer" min="2" max="100" value="12" label="Number of folds"/>
        </when>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" min="0" value="0" label="Random seed" help="The same seed gives the same result."/>
    </xml>

    <!-- Pictures -->

    <xml name="picture_format" token_label="Picture format" token_help="">
        <param name="picture" type="select" label="@LABEL@" help="@HELP@">
            <yield/>
            <option value="png">PNG</option>
            <option value="pdf">PDF</option>
        </param>
    </xml>
    <xml name="picture" tokens="name,label">
        <data name="@NAME@" format="png" from_work_dir="@NAME@" label="@JOB@: @LABEL@ (#echo str($picture).upper()#)">
            <yield/>
            <change_format>
                <when input="picture" value="pdf" format="pdf"/>
            </change_format>
        </data>
    </xml>
    <xml name="stage_plot_choice" tokens="label" token_help="">
        <expand macro="picture_format" label="@LABEL@" help="@HELP@">
            <option value="none" selected="true">No plot</option>
        </expand>
    </xml>
    <xml name="stage_plot" tokens="label">
        <expand macro="picture" name="plot" label="@LABEL@">
            <filter>picture != 'none'</filter>
        </expand>
    </xml>
    <!-- It ends a command, because it also renames the picture. -->
    <token name="@STAGE_PLOT@"><![CDATA[
#if $picture != 'none'
    --plot plot.$picture && mv plot.$picture plot
#end if
    ]]></token>

    <!-- Tests -->

    <token name="@ODD_NAME@">it's"$(id)";`id`</token>
    <xml name="cached_genome" token_build="test">
        <conditional name="genome">
            <param name="source" value="cached"/>
            <param name="build" value="@BUILD@"/>
        </conditional>
    </xml>
    <xml name="history_genome" tokens="file,ftype">
        <conditional name="genome">
            <param name="source" value="history"/>
            <param name="file" value="@FILE@" ftype="@FTYPE@" dbkey="araTha1"/>
        </conditional>
    </xml>
    <xml name="known_genes" token_file="test.gff3.gz" token_ftype="gff3.gz">
        <param name="annotation" value="@FILE@" ftype="@FTYPE@" dbkey="araTha1"/>
    </xml>
    <xml name="listed_regions" tokens="names">
        <conditional name="regions">
            <param name="source" value="list"/>
            <param name="names" value="@NAMES@"/>
        </conditional>
    </xml>
    <xml name="arabidopsis_model">
        <conditional name="model">
            <param name="source" value="builtin"/>
            <param name="species" value="arabidopsis"/>
        </conditional>
    </xml>
    <!-- An npz output, and the summary that its job prints. -->
    <xml name="archive_output" tokens="name,summary">
        <output name="@NAME@" ftype="npz">
            <assert_contents>
                <has_archive_member path="metadata.npy">
                    <has_size min="100"/>
                </has_archive_member>
            </assert_contents>
        </output>
        <assert_stderr>
            <has_text_matching expression="@SUMMARY@"/>
        </assert_stderr>
    </xml>
    <xml name="picture_output" tokens="name" token_ftype="png">
        <output name="@NAME@" ftype="@FTYPE@">
            <assert_contents>
                <has_size min="8000"/>
            </assert_contents>
        </output>
    </xml>

    <!-- Help -->

    <token name="@STAGES_HELP@"><![CDATA[
**Where it fits**

The stages run in this order: ingest → extract → PCA → CBR → SVM → refine. Each takes the
output of the one before, with its settings, and shows a summary in the dataset's details.
*SpliceCombo train* runs all six at once, and can also learn from a genome alone.
    ]]></token>
    <token name="@MODEL_HELP@"><![CDATA[
**Which model**

*Automatic* takes a built-in model if one fits the genome, and otherwise learns one from the
genome itself. Click the result's name in the history to read which it did. It needs a whole
genome, or at least 300 kb of it; for less, choose the species. With RNA-seq junctions or known
genes, *SpliceCombo train* makes a better model.
    ]]></token>
    <xml name="citations">
        <creator>
            <organization name="SpliceCombo"/>
        </creator>
        <citations>
            <citation type="bibtex">@article{maji2019splicecombo,
    author = {Maji, Srabanti and Kanrar, Soumen},
    title = {{SpliceCombo}: A Hybrid Technique Efficiently Use for Principal Component Analysis of Splice Site Prediction},
    journal = {Ing{\'e}nierie des Syst{\`e}mes d'Information},
    volume = {24},
    number = {1},
    pages = {67--75},
    year = {2019},
    doi = {10.18280/isi.240110}
}</citation>
            <citation type="bibtex">@article{li2016splice,
    author = {Li, H. and He, G.},
    title = {The Research on Identification of Gene Splice Sites by Support Vector Machine},
    journal = {Journal of Biomedical Science and Engineering},
    volume = {9},
    pages = {53--57},
    year = {2016},
    doi = {10.4236/jbise.2016.910B007}
}</citation>
        </citations>
    </xml>
</macros>
